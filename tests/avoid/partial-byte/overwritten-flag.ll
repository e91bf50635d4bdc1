; The result is the first flag, which the second then replaces.
; TARGET: sm_90
; CHECK: st.volatile.global.b8
; CHECK: ld.volatile.global.b8
; CHECK: st.volatile.global.b8
; CHECK: ld.volatile.global.b8
define ptx_kernel void @k(ptr addrspace(1) %flag, ptr addrspace(1) %out, i1 %a, i1 %b) {
  store volatile i1 %a, ptr addrspace(1) %flag
  %first = load volatile i1, ptr addrspace(1) %flag
  store volatile i1 %b, ptr addrspace(1) %flag
  %second = load volatile i1, ptr addrspace(1) %flag
  %result = zext i1 %first to i32
  store volatile i32 %result, ptr addrspace(1) %out
  ret void
}
