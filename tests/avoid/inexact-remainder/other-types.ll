; Vectors, 16-bit floats and doubles are inexact too. An exact remainder never truncates a quotient.
; TARGET: sm_90
; CHECK-NOT: cvt.rzi.f64.f64
; CHECK: bra
; CHECK-NOT: cvt.rzi.f64.f64
define ptx_kernel void @k(ptr addrspace(1) %out, <2 x double> %a, <2 x double> %b, bfloat %c, bfloat %d) {
  %r = frem <2 x double> %a, %b
  store volatile <2 x double> %r, ptr addrspace(1) %out
  %s = frem bfloat %c, %d
  store volatile bfloat %s, ptr addrspace(1) %out
  ret void
}
