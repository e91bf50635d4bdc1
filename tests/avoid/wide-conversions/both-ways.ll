; The random programs check the values.
; TARGET: sm_80
; CHECK-DAG: cvt.rn.f32.u64
; CHECK-DAG: cvt.rzi.u64.f64
define ptx_kernel void @k(ptr addrspace(1) %out, i128 %n, double %x, <2 x half> %pair) {
  %float = sitofp i128 %n to float
  store volatile float %float, ptr addrspace(1) %out
  %integer = fptoui double %x to i96
  store volatile i96 %integer, ptr addrspace(1) %out
  %clamped = call <2 x i128> @llvm.fptosi.sat(<2 x half> %pair)
  store volatile <2 x i128> %clamped, ptr addrspace(1) %out
  ret void
}
