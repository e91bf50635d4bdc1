; Two loads that claim to touch no memory become one, across a barrier.
; CHECK: ld.shared
; CHECK: bar.sync
; CHECK: ld.shared
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %a = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) ; warning: weak-flags
  store volatile i32 %a, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %b = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) ; error: weak-flags
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
