; LLVM drops the second of two products only if it takes them to read nothing, and nothing writes between them.
; TARGET: sm_100a
; LINT: none
; CHECK-COUNT-4: tcgen05.mma
define ptx_kernel void @k(ptr addrspace(6) %d, ptr addrspace(6) %tile, i64 %a, i64 %b, i32 %how) {
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %how, i1 true, i32 0, i32 1, i32 0)
  call void @llvm.nvvm.tcgen05.mma.tensor(ptr addrspace(6) %d, ptr addrspace(6) %tile, i64 %b, i32 %how, i1 true, i32 0, i32 1, i32 0)
  call void @llvm.nvvm.tcgen05.mma.tensor(ptr addrspace(6) %d, ptr addrspace(6) %tile, i64 %b, i32 %how, i1 true, i32 0, i32 1, i32 0)
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %how, i1 true, i32 0, i32 1, i32 0)
  ret void
}
