; `seq_cst` needs a `fence.sc`, and PTX has no scope of one thread.
; TARGET: sm_80
; CHECK: fence.sc.gpu
; CHECK: atom.acq_rel.gpu.global.add.u32
; CHECK: ld.acquire.cta
define ptx_kernel void @k(ptr addrspace(1) %count, ptr addrspace(1) %flag) {
  %old = atomicrmw add ptr addrspace(1) %count, i32 1 syncscope("device") seq_cst
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("singlethread") acquire, align 4
  store i32 %seen, ptr addrspace(1) %count
  ret void
}
