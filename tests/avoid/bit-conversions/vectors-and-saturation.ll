; A signed `true` comes from -1, and an unsigned one from 1.
; TARGET: sm_90
; CHECK-DAG: setp.le.f64 {{.*}}, 0dBFF0000000000000;
; CHECK-DAG: setp.ge.f32 {{.*}}, 0f3F800000;
define ptx_kernel void @k(ptr addrspace(1) %out, <2 x double> %a, float %b) {
  %signed = fptosi <2 x double> %a to <2 x i1>
  %wide = sext <2 x i1> %signed to <2 x i32>
  store volatile <2 x i32> %wide, ptr addrspace(1) %out
  %clamped = call i1 @llvm.fptoui.sat.i1.f32(float %b)
  store volatile i1 %clamped, ptr addrspace(1) %out
  ret void
}
