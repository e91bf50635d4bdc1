; -0 is not below 0, so the result is +0. `min` gives -0.
; TARGET: sm_90
; CHECK-NOT: min.
; CHECK: max.f32
; CHECK-NOT: min.
define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
  %is_below = fcmp olt float %x, 0.0
  %below = select i1 %is_below, float %x, float 0.0
  store volatile float %below, ptr addrspace(1) %p
  ; `max` is right for this one.
  %is_above = fcmp ogt float %x, 0.0
  %above = select i1 %is_above, float %x, float 0.0
  store volatile float %above, ptr addrspace(1) %p
  ret void
}
