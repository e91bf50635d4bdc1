// ours without sound-forms: effects: in lane 0, `%smid` is missing
//| (target sm_80 9.0)
//| (variant read.ptx.sreg.smid)
//| (kernel (
//|   (op 0 replaced () ())))
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %o1_0 = "nvvm.read.ptx.sreg.smid"() : () -> (i32)
  llvm.return
}
