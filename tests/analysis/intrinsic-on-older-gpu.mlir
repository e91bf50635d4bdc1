// The error must name the GPU that the intrinsic needs.
// TARGET: sm_80
// REJECT: sm_90a
llvm.func @llvm.nvvm.wgmma.fence.sync.aligned()
llvm.func @k() attributes {nvvm.kernel} {
  llvm.call @llvm.nvvm.wgmma.fence.sync.aligned() : () -> ()
  llvm.return
}
