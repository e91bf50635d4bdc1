; The second lane is in bytes 3 to 5, whatever the mask turns out to be.
; TARGET: sm_80
; CHECK: ld.global.b8 {{.*}}+3]
define ptx_kernel void @k(ptr addrspace(1) %p, i1 %is_wanted) {
  %mask = insertelement <2 x i1> zeroinitializer, i1 %is_wanted, i32 1
  %lanes = call <2 x i24> @llvm.masked.load(ptr addrspace(1) align 1 %p, <2 x i1> %mask, <2 x i24> zeroinitializer)
  %bits = bitcast <2 x i24> %lanes to i48
  %word = zext i48 %bits to i64
  store i64 %word, ptr addrspace(1) %p
  ret void
}
