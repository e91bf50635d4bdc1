; LLVM takes the accumulator for write-only, and drops the second of two products.
; TARGET: sm_100a
; CHECK: tcgen05.mma
; CHECK: tcgen05.mma
define ptx_kernel void @k(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %how) {
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %how, i1 true, i32 0, i32 1, i32 0) ; warning: missing-guard
  call void @llvm.nvvm.tcgen05.mma.shared(ptr addrspace(6) %d, i64 %a, i64 %b, i32 %how, i1 true, i32 0, i32 1, i32 0) ; error: missing-guard
  ret void
}
