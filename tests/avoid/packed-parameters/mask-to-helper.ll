; The parameter and the result have one byte each.
; TARGET: sm_80
; CHECK: pick_param_0[1]
; CHECK-NOT: {{param_0|retval0|param0}}+
define internal <4 x i1> @pick(<8 x i1> %mask) noinline {
  %odd = shufflevector <8 x i1> %mask, <8 x i1> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  ret <4 x i1> %odd
}
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %values = load <8 x i32>, ptr addrspace(1) %p
  %mask = icmp sgt <8 x i32> %values, zeroinitializer
  %odd = call <4 x i1> @pick(<8 x i1> %mask)
  %wide = sext <4 x i1> %odd to <4 x i32>
  store <4 x i32> %wide, ptr addrspace(1) %p
  ret void
}
