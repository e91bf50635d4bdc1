; No instruction breaks a tie away from zero.
; TARGET: sm_80
; REJECT: round.tonearestaway
define ptx_kernel void @k(ptr addrspace(1) %out, float %x) strictfp {
  %r = call half @llvm.experimental.constrained.fptrunc(float %x, metadata !"round.tonearestaway", metadata !"fpexcept.ignore")
  store half %r, ptr addrspace(1) %out
  ret void
}
