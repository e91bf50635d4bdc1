; `memory(none)` outweighs `sideeffect`.
; CHECK: %clock;
; CHECK: %clock;
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %a = call i32 asm sideeffect "mov.u32 $0, %clock;", "=r"() memory(none) ; warning: weak-flags
  store volatile i32 %a, ptr addrspace(1) %out
  %b = call i32 asm sideeffect "mov.u32 $0, %clock;", "=r"() memory(none) ; error: weak-flags
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
