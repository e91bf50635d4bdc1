; The vector is cut into a pair and a lane.
; TARGET: sm_80
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %lanes = call <3 x float> @llvm.masked.load(ptr addrspace(1) align 16 %p, <3 x i1> <i1 true, i1 true, i1 false>, <3 x float> zeroinitializer)
  store <3 x float> %lanes, ptr addrspace(1) %q
  ret void
}
