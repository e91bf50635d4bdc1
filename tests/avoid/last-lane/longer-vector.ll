; The two bytes are widened to a register for two halves, of which only the first is set.
; TARGET: sm_80
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %p, half %a, half %b) {
  %sum = fadd half %a, %b
  %bytes = bitcast half %sum to <2 x i8>
  %twice = shufflevector <2 x i8> %bytes, <2 x i8> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  %old = load <4 x i8>, ptr addrspace(1) %p
  %new = mul <4 x i8> %twice, %old
  store <4 x i8> %new, ptr addrspace(1) %p
  ret void
}
