; The optimiser first joins the two conversions that lead to the `half`.
; TARGET: sm_90
; CHECK: cvt.rn.f16.
; CHECK: cvt.f64.f16
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %large = shl i32 %n, 24
  %float = sitofp i32 %large to float
  %half = fptrunc float %float to half
  %result = fpext half %half to double
  store double %result, ptr addrspace(1) %p
  ret void
}
