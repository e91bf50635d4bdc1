; An earlier run of the optimiser has concluded from the false claim that the helper leaves its pointer alone.
; CHECK: call.uni
; CHECK: ld.global
define internal i32 @bump(ptr addrspace(1) readnone %counter) #0 {
  %old = call i32 asm "atom.global.add.u32 $0, [$1], 1;", "=r,l"(ptr addrspace(1) %counter) #1 ; error: weak-flags
  ret i32 %old
}

define ptx_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %counter) {
  store i32 7, ptr addrspace(1) %counter
  %old = call i32 @bump(ptr addrspace(1) %counter)
  %new = load i32, ptr addrspace(1) %counter
  %sum = add i32 %old, %new
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

attributes #0 = { noinline nounwind memory(none) }
attributes #1 = { nounwind memory(none) }
