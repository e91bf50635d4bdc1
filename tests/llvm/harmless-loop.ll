; LLVM takes nothing out of a loop from behind a barrier, nor any call that is convergent.
; CHECK: BB0_1:
; CHECK: ld.shared
; CHECK: bar.sync
; CHECK: ld.shared
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  br label %loop
loop:
  %a = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %n) convergent memory(none) ; warning: weak-flags
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) ; warning: weak-flags
  store volatile i32 %a, ptr addrspace(1) %out
  %more = icmp ne i32 %b, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
