; The optimiser pairs the two lanes up.
; TARGET: sm_100a
; CHECK-NOT: mul.rn.f32x2
; CHECK: add.rn.f32x2
define ptx_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %v = load <2 x float>, ptr addrspace(1) %in
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %m = fmul float %x, %x
  %n = fmul float %y, %y
  %a = fadd float %m, 1.0
  %b = fadd float %n, 1.0
  %u = insertelement <2 x float> poison, float %a, i32 0
  %w = insertelement <2 x float> %u, float %b, i32 1
  store <2 x float> %w, ptr addrspace(1) %out
  ret void
}
