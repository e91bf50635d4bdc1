; PTX has no `setp.ftz.bf16`. The `f32` sum still flushes.
; TARGET: sm_90
; CHECK: setp.lt.bf16
; CHECK: add.rn.ftz.f32
define ptx_kernel void @k(ptr addrspace(1) %out, bfloat %x, bfloat %y, float %a, float %b) #0 {
  %less = fcmp olt bfloat %x, %y
  store volatile i1 %less, ptr addrspace(1) %out
  %sum = fadd float %a, %b
  store volatile float %sum, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
