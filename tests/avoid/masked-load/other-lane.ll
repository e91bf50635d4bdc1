; The second lane is not loaded, and is the parameter.
; TARGET: sm_90
; CHECK: ld.param.b64 {{.*}}, [k_param_1];
define ptx_kernel void @k(ptr addrspace(1) %p, double %other) {
  %rest = insertelement <2 x double> poison, double %other, i32 1
  %pair = call <2 x double> @llvm.masked.load(ptr addrspace(1) align 16 %p, <2 x i1> <i1 true, i1 false>, <2 x double> %rest)
  store volatile <2 x double> %pair, ptr addrspace(1) %p
  ret void
}
