// ours without functions: split: lanes 0 and 1 meet at `shfl.sync.down.b32` in the source, but not in the PTX
//| (target sm_90 9.0)
//| (variant shfl.sync (mask i32) (value i32) (offset i32) (clamp i32) (kind down))
//| (helper func true (
//|   (op 0 built (input0 v0 v1 v0) ())))
//| (kernel (
//|   (if plain equal lane 0 (
//|     (call v2 0 lane)) else ())
//|   (call v0 0 p2)))
func.func private @k_0(%argument: i32, %inputs: !llvm.ptr<1>, %scratch: !llvm.ptr<1>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %lane: i32, %p0: i32, %p1: i32, %p2: i32) -> i32 attributes {} {
  %v1 = llvm.getelementptr %inputs[1024] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v2 = llvm.load volatile %v1 : !llvm.ptr<1> -> i32 // input 0
  %o3_0 = "nvvm.shfl.sync"(%v2, %argument, %lane, %argument) {kind = #nvvm<shfl_kind down>} : (i32, i32, i32, i32) -> (i32)
  func.return %argument : i32
}
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v1 = llvm.mlir.constant(0 : i32) : i32
  %v2 = llvm.icmp "eq" %lane, %v1 : i32
  llvm.cond_br %v2, ^then3, ^else4
^then3:
  %v6 = func.call @k_0(%lane, %inputs, %scratch, %global, %shared, %lane, %p0, %p1, %p2) : (i32, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<3>, i32, i32, i32, i32) -> i32
  llvm.br ^join5(%v6 : i32)
^else4:
  llvm.br ^join5(%p1 : i32)
^join5(%v7: i32):
  %v8 = func.call @k_0(%p2, %inputs, %scratch, %global, %shared, %lane, %p0, %p1, %p2) : (i32, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<3>, i32, i32, i32, i32) -> i32
  llvm.return
}
