; 2^24 is no `half`, so every `n` whose low byte is not zero gives infinity.
; TARGET: sm_90
; CHECK: cvt.rn.f16.u32
; CHECK: cvt.f32.f16
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %large = shl i32 %n, 24
  %half = uitofp i32 %large to half
  %result = fpext half %half to float
  store float %result, ptr addrspace(1) %p
  ret void
}
