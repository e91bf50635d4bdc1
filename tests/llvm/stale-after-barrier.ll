; `noalias` on data that another thread writes.
; CHECK: bar.sync
; CHECK: bar.sync
; CHECK: ld.global
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) noalias %flag) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %lane, 0
  %a = load i32, ptr addrspace(1) %flag
  store volatile i32 %a, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br i1 %first, label %set, label %join
set:
  store i32 7, ptr addrspace(1) %flag
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(1) %flag ; error: stale-load
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
