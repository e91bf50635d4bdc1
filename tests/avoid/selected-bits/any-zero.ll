; `nsz` frees only the sign of a zero, and not the bits of a NaN.
; TARGET: sm_80
; CHECK: {{7FF8000000000007|9221120237041090567}}
define ptx_kernel void @k(ptr addrspace(1) %p, double %x) {
  %root = call double @llvm.sqrt(double %x)
  %is_negative = fcmp olt double %x, 0.0
  %result = select nsz i1 %is_negative, double 0x7FF8000000000007, double %root
  store double %result, ptr addrspace(1) %p
  ret void
}
