// ours without distinct-blocks: merged: lanes 1 and 0 each have their own `activemask.b32` in the source, but share one
//| (target sm_80 9.0)
//| (variant activemask)
//| (kernel (
//|   (if plain overlaps lane v2 (
//|     (op 0 built () ())) else (
//|     (op 0 built () ())))))
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v2 = llvm.mlir.constant(0 : i32) : i32
  %v1 = llvm.and %lane, %p1 : i32
  %v3 = llvm.icmp "ne" %v1, %v2 : i32
  llvm.cond_br %v3, ^then4, ^else5
^then4:
  %o7_0 = "llvm.call_intrinsic"() {intrin = "llvm.nvvm.activemask", operandSegmentSizes = array<i32: 0, 0>, op_bundle_sizes = array<i32>} : () -> (i32)
  llvm.br ^join6
^else5:
  %o8_0 = "llvm.call_intrinsic"() {intrin = "llvm.nvvm.activemask", operandSegmentSizes = array<i32: 0, 0>, op_bundle_sizes = array<i32>} : () -> (i32)
  llvm.br ^join6
^join6:
  llvm.return
}
