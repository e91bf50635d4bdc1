; An earlier run of the optimiser has passed the false claim on to the helper and its calls.
; CHECK: call.uni
; CHECK: bar.sync
; CHECK: call.uni
define internal i32 @peek(i32 %at) #0 {
  %seen = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) #1 ; error: weak-flags
  ret i32 %seen
}

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %a = call i32 @peek(i32 %at) #1
  store volatile i32 %a, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = call i32 @peek(i32 %at) memory(none)
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}

attributes #0 = { noinline nounwind memory(none) }
attributes #1 = { memory(none) }
