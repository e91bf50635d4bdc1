; No register holds a lane.
; TARGET: sm_100
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %lanes = call <2 x i128> @llvm.masked.load(ptr addrspace(1) align 32 %p, <2 x i1> <i1 false, i1 true>, <2 x i128> zeroinitializer)
  store <2 x i128> %lanes, ptr addrspace(1) %q
  ret void
}
