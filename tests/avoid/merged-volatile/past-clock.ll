; Each arm loads before it reads the clock. LLVM makes one load of the two, after the clocks.
; TARGET: sm_80
; CHECK-COUNT-2: ld.volatile
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %first) {
  br i1 %first, label %one, label %other
one:
  %x = load volatile i32, ptr addrspace(1) %a
  %t = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  br label %join
other:
  %y = load volatile i32, ptr addrspace(1) %b
  %u = call i32 @llvm.nvvm.read.ptx.sreg.globaltimer.lo()
  br label %join
join:
  %v = phi i32 [%x, %one], [%y, %other]
  %w = phi i32 [%t, %one], [%u, %other]
  %sum = add i32 %v, %w
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
