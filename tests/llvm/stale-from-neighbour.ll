; Each thread writes the place of the next, which LLVM knows not to be its own.
; CHECK: bar.sync
; CHECK: bar.sync
; CHECK: ld.global
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) noalias %row) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr addrspace(1) %row, i32 %lane
  %next = getelementptr i32, ptr addrspace(1) %own, i32 1
  %a = load i32, ptr addrspace(1) %own
  store volatile i32 %a, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %a, ptr addrspace(1) %next
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = load i32, ptr addrspace(1) %own ; error: stale-load
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
