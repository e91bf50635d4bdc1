; `noalias` on data that another grid writes.
; CHECK: griddepcontrol.wait
; CHECK: ld.global
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) noalias %in) {
  %a = load i32, ptr addrspace(1) %in
  store volatile i32 %a, ptr addrspace(1) %out
  call void asm sideeffect "griddepcontrol.wait;", "~{memory}"()
  %b = load i32, ptr addrspace(1) %in ; error: stale-load
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
