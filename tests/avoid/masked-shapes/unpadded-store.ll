; The second lane is in bytes 3 to 5.
; TARGET: sm_80
; CHECK: st.global.b8 {{.*}}+3]
; CHECK-NOT: +6]
define ptx_kernel void @k(ptr addrspace(1) %p, i48 %bits) {
  %lanes = bitcast i48 %bits to <2 x i24>
  call void @llvm.masked.store(<2 x i24> %lanes, ptr addrspace(1) align 1 %p, <2 x i1> <i1 false, i1 true>)
  ret void
}
