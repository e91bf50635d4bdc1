// ours without memory: effects: in lane 0, `mbarrier.inval.shared.b64` is missing
//| (target sm_100a 9.0)
//| (variant mbarrier.inval (addr !llvm.ptr<3>))
//| (helper llvm true (
//|   (op 0 built (input0) ())
//|   (op 0 built (input0) ())))
//| (kernel (
//|   (call v2 0 v0)))
llvm.func internal @k_0(%argument: i32, %inputs: !llvm.ptr<1>, %scratch: !llvm.ptr<1>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %lane: i32, %p0: i32, %p1: i32, %p2: i32) -> i32 attributes {} {
  %v1 = llvm.getelementptr %inputs[24] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v2 = llvm.load volatile %v1 : !llvm.ptr<1> -> !llvm.ptr<3> // input 0
  "nvvm.mbarrier.inval"(%v2) : (!llvm.ptr<3>) -> ()
  "nvvm.mbarrier.inval"(%v2) : (!llvm.ptr<3>) -> ()
  llvm.return %argument : i32
}
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v1 = llvm.call @k_0(%lane, %inputs, %scratch, %global, %shared, %lane, %p0, %p1, %p2) : (i32, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<3>, i32, i32, i32, i32) -> i32
  llvm.return
}
