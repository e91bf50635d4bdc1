; A load by the whole warp moves under a lane test.
; CHECK: wmma.load
; CHECK: bra{{ }}
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %lane, 0
  %a = call { i32, i32 } @llvm.nvvm.wmma.m16n16k16.load.a.row.stride.s8.p3(ptr addrspace(3) %tile, i32 %n) ; error: missing-guard
  br i1 %first, label %use, label %done
use:
  %x = extractvalue { i32, i32 } %a, 0
  store volatile i32 %x, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
