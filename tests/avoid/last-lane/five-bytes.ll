; The load is cut into a word and a byte.
; TARGET: sm_100
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %i) {
  %bytes = load <5 x i8>, ptr addrspace(1) %p, align 1
  %limits = load <5 x i8>, ptr addrspace(1) %q, align 8
  %is_below = icmp ult <5 x i8> %bytes, %limits
  %wide = load <5 x i64>, ptr addrspace(1) %q, align 16
  %other = load <5 x i64>, ptr addrspace(1) %p, align 16
  %chosen = select <5 x i1> %is_below, <5 x i64> %wide, <5 x i64> %other
  %byte = extractelement <5 x i8> %bytes, i32 %i
  store <5 x i64> %chosen, ptr addrspace(1) %q, align 16
  store i8 %byte, ptr addrspace(1) %p
  ret void
}
