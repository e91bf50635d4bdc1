; Each is rounded to nearest.
; TARGET: sm_80
; CHECK: cvt.rz.f16.f32
; CHECK: add.rp.f32
; CHECK: cvt.rm.f32.u64
define ptx_kernel void @k(ptr addrspace(1) %out, float %x, float %y, i64 %n) strictfp {
  %half = call half @llvm.experimental.constrained.fptrunc(float %x, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  store volatile half %half, ptr addrspace(1) %out
  %sum = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore")
  store volatile float %sum, ptr addrspace(1) %out
  %count = call float @llvm.experimental.constrained.uitofp(i64 %n, metadata !"round.downward", metadata !"fpexcept.ignore")
  store volatile float %count, ptr addrspace(1) %out
  ret void
}
