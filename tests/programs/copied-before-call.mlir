// stock-guarded, with the helper not convergent: split: lanes 0 and 1 meet at `tcgen05.ld.sync.aligned.32x32b.x1.b32` in the source, but not in the PTX
//| (target sm_100a 9.5)
//| (variant tcgen05.ld (addr !llvm.ptr<6>) (shape 32x32b) (num 1))
//| (variant tcgen05.wait (kind load) (pending i32))
//| (helper llvm true ())
//| (kernel (
//|   (if structured equal lane 0 () else (
//|     (load v2 (global 0 volatile))))
//|   (async 0 built (input0) () (
//|     (call v2 0 v0)) 1 built (pending0) ())))
llvm.func @llvm.sideeffect()
llvm.func internal @k_0(%argument: i32, %inputs: !llvm.ptr<1>, %scratch: !llvm.ptr<1>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %lane: i32, %p0: i32, %p1: i32, %p2: i32) -> i32 attributes {} {
  llvm.return %argument : i32
}
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v1 = llvm.mlir.constant(0 : i32) : i32
  %v5 = llvm.getelementptr %inputs[40] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v6 = llvm.load volatile %v5 : !llvm.ptr<1> -> !llvm.ptr<6> // input 0
  %v2 = llvm.icmp "eq" %lane, %v1 : i32
  %v3 = scf.if %v2 -> (i32) {
  scf.yield %p1 : i32
  } else {
  %v4 = llvm.load volatile %global : !llvm.ptr<1> -> i32
  scf.yield %v4 : i32
  }
  %o7_0 = "nvvm.tcgen05.ld"(%v6) {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>, nvvm_ops.block = 3 : i64} : (!llvm.ptr<6>) -> (i32)
  %v8 = llvm.call @k_0(%lane, %inputs, %scratch, %global, %shared, %lane, %p0, %p1, %p2) : (i32, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<3>, i32, i32, i32, i32) -> i32
  "llvm.call"() {callee = @llvm.sideeffect, convergent = unit, operandSegmentSizes = array<i32: 0, 0>, op_bundle_sizes = array<i32>} : () -> ()
  "llvm.inline_asm"() {asm_string = "", constraints = "", has_side_effects = unit} : () -> ()
  %o9_0 = "llvm.inline_asm"(%o7_0) {asm_string = "tcgen05.wait::ld.sync.aligned;", constraints = "=r,0,~{memory}", has_side_effects = unit, nvvm_ops.block = 3 : i64} : (i32) -> (i32)
  "llvm.call"() {callee = @llvm.sideeffect, convergent = unit, operandSegmentSizes = array<i32: 0, 0>, op_bundle_sizes = array<i32>} : () -> ()
  llvm.return
}
