; A helper with a `noalias` parameter has been inlined, and the promise lives on in scopes.
; CHECK: griddepcontrol.wait
; CHECK: ld.global
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(1) %in, !alias.scope !0
  store volatile i32 %a, ptr addrspace(1) %out, !noalias !0
  call void asm sideeffect "griddepcontrol.wait;", "~{memory}"(), !noalias !0
  %b = load i32, ptr addrspace(1) %in, align 4, !alias.scope !0, !noalias !3 ; error: stale-load
  store volatile i32 %b, ptr addrspace(1) %out, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"helper: argument 0"}
!2 = distinct !{!2, !"helper"}
!3 = !{!4}
!4 = distinct !{!4, !2, !"helper: argument 1"}
