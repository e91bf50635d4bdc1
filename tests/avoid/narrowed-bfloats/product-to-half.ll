; 65,536 times 1/65,536 is 1, though the first is no `half`.
; TARGET: sm_90
; CHECK-NOT: mul{{.*}}.f16
; CHECK: mul.rn.f32
define ptx_kernel void @k(ptr addrspace(1) %p, bfloat %a, bfloat %b) {
  %x = fpext bfloat %a to float
  %y = fpext bfloat %b to float
  %product = fmul float %x, %y
  %result = fptrunc float %product to half
  store half %result, ptr addrspace(1) %p
  ret void
}
