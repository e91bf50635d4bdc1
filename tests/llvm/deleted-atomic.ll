; Nothing uses the old value, so the update goes.
; CHECK: atom.shared
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %old = call i32 asm "atom.shared.add.u32 $0, [$1], 1;", "=r,r"(i32 %at) ; error: weak-flags
  ret void
}
