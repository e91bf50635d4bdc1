; LLVM makes this minimum of comparisons, to which all subnormal numbers are equal.
; TARGET: sm_75
; CHECK-NOT: .ftz.f16
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %out, half %x, half %y) #0 {
  %least = call half @llvm.minimum.f16(half %x, half %y)
  store half %least, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
