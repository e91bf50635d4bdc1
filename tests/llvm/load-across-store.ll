; An ordinary load takes the value of a store, though assembly has written in between.
; CHECK: st.shared.u32
; CHECK: ld.shared
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  store i32 1, ptr addrspace(3) %tile
  call void asm "st.shared.u32 [$0], $1;", "l,r"(ptr addrspace(3) %tile, i32 %n) ; error: weak-flags
  %a = load i32, ptr addrspace(3) %tile
  store volatile i32 %a, ptr addrspace(1) %out
  ret void
}
