; LLVM cannot compile it.
; TARGET: sm_80
; CHECK-COUNT-2: cvt.rp.f32.f64
define ptx_kernel void @k(ptr addrspace(1) %out, <2 x double> %x) {
  %r = call <2 x float> @llvm.fptrunc.round(<2 x double> %x, metadata !"round.upward")
  store <2 x float> %r, ptr addrspace(1) %out
  ret void
}
