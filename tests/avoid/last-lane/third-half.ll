; The third lane is alone in its register.
; TARGET: sm_80
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %p, <3 x half> %a, <3 x half> %b, half %last) {
  %larger = call <3 x half> @llvm.maxnum(<3 x half> %a, <3 x half> %b)
  %lanes = insertelement <3 x half> %larger, half %last, i64 2
  %sums = fadd <3 x half> %lanes, zeroinitializer
  %product = call half @llvm.vector.reduce.fmul(half %last, <3 x half> %sums)
  store half %product, ptr addrspace(1) %p
  ret void
}
