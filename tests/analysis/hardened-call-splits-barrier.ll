; LLVM copies a call that is not convergent into both arms of a lane test, with the barrier before it.
; TARGET: sm_80
; LINT: missing-guard
; CHECK: bar.sync
; CHECK-NOT: bar.sync
define internal void @note(ptr addrspace(1) %out, i32 %v) noinline {
  store volatile i32 %v, ptr addrspace(1) %out
  ret void
}
define ptx_kernel void @k(ptr addrspace(1) %out) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %before, label %join
before:
  store volatile i32 0, ptr addrspace(1) %out
  br label %join
join:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @note(ptr addrspace(1) %out, i32 %thread)
  ret void
}
