; Declarations that are true, though they lack a flag that the builders would give.
; CHECK: ld.shared
; CHECK: bar.sync
; CHECK: ld.shared
define ptx_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %at) {
  %a = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r,~{memory}"(i32 %at)
  %b = load i32, ptr addrspace(1) %in
  %c = call i32 asm "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", "=r,r"(i32 %a) convergent memory(none)
  store volatile i32 %b, ptr addrspace(1) %out
  store volatile i32 %c, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %d = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r,~{memory}"(i32 %at)
  %e = load i32, ptr addrspace(1) %in
  %f = call i32 asm "ld.global.nc.b32 $0, [$1];", "=r,l"(ptr addrspace(1) %in) memory(none)
  store volatile i32 %d, ptr addrspace(1) %out
  store volatile i32 %e, ptr addrspace(1) %out
  store volatile i32 %f, ptr addrspace(1) %out
  ret void
}
