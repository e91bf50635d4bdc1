; A load whose address does not change leaves its loop, and the barrier stays.
; CHECK: BB0_1:
; CHECK: ld.shared
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  br label %loop
loop:
  %a = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) ; error: weak-flags
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store volatile i32 %a, ptr addrspace(1) %out
  %more = icmp ne i32 %a, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
