; Weak declarations that nothing here can exploit.
; CHECK: ld.shared
; CHECK: st.global.u32
; CHECK: bar.sync
; CHECK-NOT: bar.sync
; CHECK: mma.sync
; CHECK-NOT: mma.sync
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  ; A store to global memory changes nothing in shared memory.
  %a = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) ; warning: weak-flags
  store volatile i32 %a, ptr addrspace(1) %out
  %b = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) ; warning: weak-flags
  store volatile i32 %b, ptr addrspace(1) %out
  call void asm sideeffect "st.global.u32 [$0], $1;", "l,r"(ptr addrspace(1) %out, i32 %a) ; warning: weak-flags
  ; All lanes agree on this test.
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = icmp eq i32 %block, 0
  br i1 %first, label %before, label %join
before:
  store volatile i32 0, ptr addrspace(1) %out
  br label %join
join:
  call void asm sideeffect "bar.sync 0;", "~{memory}"() ; warning: missing-guard
  %v = load double, ptr addrspace(3) %tile
  %d = call { double, double } @llvm.nvvm.mma.m8n8k4.row.col.f64(double %v, double %v, double %v, double %v) ; warning: missing-guard
  %x = extractvalue { double, double } %d, 0
  store volatile double %x, ptr addrspace(1) %out
  ret void
}
