; A barrier that is not convergent is copied into both arms of a lane test.
; CHECK: bar.sync
; CHECK-NOT: bar.sync
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %before, label %join
before:
  store volatile i32 0, ptr addrspace(1) %out
  br label %join
join:
  call void asm sideeffect "bar.sync 0;", "~{memory}"() ; error: missing-guard
  br i1 %first, label %after, label %done
after:
  store volatile i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
