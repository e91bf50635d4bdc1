; The wait belongs to one inlined helper, and the load's scope to another.
; CHECK: griddepcontrol.wait
; CHECK: ld.global
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(1) %in
  store volatile i32 %a, ptr addrspace(1) %out, !noalias !0
  call void asm sideeffect "griddepcontrol.wait;", "~{memory}"(), !noalias !3
  %b = load i32, ptr addrspace(1) %in, !alias.scope !0
  store volatile i32 %b, ptr addrspace(1) %out, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"reader: argument 0"}
!2 = distinct !{!2, !"reader"}
!3 = !{!4}
!4 = distinct !{!4, !5, !"waiter: argument 0"}
!5 = distinct !{!5, !"waiter"}
