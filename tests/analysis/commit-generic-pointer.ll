; The instruction that LLVM writes names the shared::cluster space, and the address is generic.
; TARGET: sm_100a
; LINT: unsound-op
; CHECK: tcgen05.commit.cta_group::2.mbarrier::arrive::one.multicast::cluster.b64
define ptx_kernel void @k(ptr addrspace(1) %barrier, i16 %blocks) {
  %generic = load ptr, ptr addrspace(1) %barrier
  call void @llvm.nvvm.tcgen05.commit.mc.cg2(ptr %generic, i16 %blocks)
  ret void
}
