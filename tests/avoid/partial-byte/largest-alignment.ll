; This alignment does not fit the number that LLVM's C interface gives.
; TARGET: sm_90
; CHECK: ld.volatile.global.b8
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %flag = load volatile i1, ptr addrspace(1) %p, align 4294967296
  ret void
}
