; The first count's low word is zero, which only the code generator sees. Its upper half must not become -1.
; TARGET: sm_100
; CHECK-NOT: {{[ {]-1[,}]}}
; CHECK: ret
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %values = load <2 x i128>, ptr addrspace(1) %p
  %counts = and <2 x i128> %values, <i128 u0x408000000000000000, i128 63>
  %shifted = shl <2 x i128> %counts, %counts
  %fits = icmp ult <2 x i128> %counts, splat (i128 128)
  %results = select <2 x i1> %fits, <2 x i128> %shifted, <2 x i128> zeroinitializer
  store <2 x i128> %results, ptr addrspace(1) %p
  ret void
}
