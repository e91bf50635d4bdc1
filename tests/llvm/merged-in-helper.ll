; The same as a front end writes it: in a helper, with its operand in a stack slot.
; CHECK: ld.shared
; CHECK: bar.sync
; CHECK: ld.shared
define internal i32 @peek(i32 %address) #0 {
  %slot = alloca i32
  store i32 %address, ptr %slot
  %at = load i32, ptr %slot
  %seen = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) #1 ; error: weak-flags
  ret i32 %seen
}

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %a = call i32 @peek(i32 %at)
  store volatile i32 %a, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = call i32 @peek(i32 %at)
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}

attributes #0 = { convergent nounwind }
attributes #1 = { convergent nounwind memory(none) }
