; No instruction acquires or releases here, so each needs a fence.
; TARGET: sm_60
; CHECK: atom{{.*}}cas
; CHECK: membar.gl
; CHECK: membar.sys
; CHECK: atom.sys.global.exch
define ptx_kernel void @k(ptr addrspace(1) %lock) {
  %pair = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 syncscope("device") acquire monotonic
  %old = atomicrmw xchg ptr addrspace(1) %lock, i32 2 release
  %first = extractvalue { i32, i1 } %pair, 0
  %sum = add i32 %first, %old
  store i32 %sum, ptr addrspace(1) %lock
  ret void
}
