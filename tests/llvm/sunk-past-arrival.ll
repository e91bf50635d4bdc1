; Without a clobber, the code generator moves a load below the arrival that frees its buffer.
; CHECK: ld.shared
; CHECK: mbarrier.arrive
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %a = load i32, ptr addrspace(3) %tile
  call void asm sideeffect "mbarrier.arrive.shared.b64 _, [$0];", "r"(i32 %at) ; error: weak-flags
  %used = icmp ne i32 %n, 0
  br i1 %used, label %use, label %done
use:
  store volatile i32 %a, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
