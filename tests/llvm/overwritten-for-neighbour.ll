; Each thread reads its neighbour's word between two barriers, so the first store looks dead.
; CHECK: st.global
; CHECK: bar.sync
; CHECK: bar.sync
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) noalias %words) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr addrspace(1) %words, i32 %thread
  %next = getelementptr i32, ptr addrspace(1) %mine, i32 1
  store i32 1, ptr addrspace(1) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %seen = load i32, ptr addrspace(1) %next ; error: stale-load
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 2, ptr addrspace(1) %mine
  store i32 %seen, ptr addrspace(1) %out
  ret void
}
