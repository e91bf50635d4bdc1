// ours without distinct-blocks: refused: immarg operand has non-immediate parameter
//   %13 = phi i1 [ %17, %16 ], [ true, %7 ]
//   %14 = call i32 @llvm.nvvm.flo.u.i32(i32 %10, i1 %13)
// error: <stdin>:1:1: MLIR failed, and did not say why
//| (target sm_80 9.0)
//| (variant bfind (value i32) (sign unsigned) (shiftamt true))
//| (variant bfind (value i32) (sign unsigned))
//| (kernel (
//|   (if plain below lane p0 (
//|     (op 0 built (input0) ())) else (
//|     (op 1 built (input0) ())))))
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v5 = llvm.getelementptr %inputs[1024] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v6 = llvm.load volatile %v5 : !llvm.ptr<1> -> i32 // input 0
  %v1 = llvm.icmp "ult" %lane, %p0 : i32
  llvm.cond_br %v1, ^then2, ^else3
^then2:
  %o7_0 = "llvm.mlir.constant"() {value = true} : () -> (i1)
  %o7_1 = "llvm.call_intrinsic"(%v6, %o7_0) {intrin = "llvm.nvvm.flo.u", operandSegmentSizes = array<i32: 2, 0>, op_bundle_sizes = array<i32>} : (i32, i1) -> (i32)
  llvm.br ^join4
^else3:
  %o8_0 = "llvm.mlir.constant"() {value = false} : () -> (i1)
  %o8_1 = "llvm.call_intrinsic"(%v6, %o8_0) {intrin = "llvm.nvvm.flo.u", operandSegmentSizes = array<i32: 2, 0>, op_bundle_sizes = array<i32>} : (i32, i1) -> (i32)
  llvm.br ^join4
^join4:
  llvm.return
}
