; LLVM takes a matrix product for arithmetic.
; CHECK: mma.sync
; CHECK-NOT: mma.sync
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %v = load double, ptr addrspace(3) %tile
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %before, label %join
before:
  store volatile i32 0, ptr addrspace(1) %out
  br label %join
join:
  %d = call { double, double } @llvm.nvvm.mma.m8n8k4.row.col.f64(double %v, double %v, double %v, double %v) ; error: missing-guard
  %x = extractvalue { double, double } %d, 0
  store volatile double %x, ptr addrspace(1) %out
  br i1 %first, label %after, label %done
after:
  store volatile i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
