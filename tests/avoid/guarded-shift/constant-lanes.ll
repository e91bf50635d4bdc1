; The lanes are positive, so the code generator shifts them as unsigned.
; TARGET: sm_90
; CHECK-COUNT-2: setp.lt.u64
define ptx_kernel void @k(ptr addrspace(1) %p, i64 %x) {
  %values = insertelement <2 x i64> <i64 17, i64 poison>, i64 %x, i32 1
  %counts = load <2 x i64>, ptr addrspace(1) %p
  %shifted = ashr <2 x i64> %values, %counts
  %fits = icmp ult <2 x i64> %counts, splat (i64 64)
  %results = select <2 x i1> %fits, <2 x i64> %shifted, <2 x i64> zeroinitializer
  store <2 x i64> %results, ptr addrspace(1) %p
  ret void
}
