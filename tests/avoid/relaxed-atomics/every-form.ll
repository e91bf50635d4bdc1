; Each operation, type, ordering and scope. A kernel's generic pointer is known to be global.
; TARGET: sm_90
; CHECK: atom.acquire.cta.global.exch.b64
; CHECK: atom.release.cluster.global.add.u32
; CHECK: atom.acq_rel.gpu.global.and.b64
; CHECK: atom.acquire.gpu.global.or.b32
; CHECK: atom.release.sys.global.xor.b32
; CHECK: atom.acquire.sys.global.max.s32
; CHECK: atom.relaxed.sys.global.min.u64
; CHECK: atom.acquire.sys.global.inc.u32
; CHECK: atom.acquire.sys.global.dec.u32
; CHECK: atom.release.sys.global.add.noftz.f16
; CHECK: atom.release.sys.global.add.noftz.bf16
; CHECK: atom.release.sys.global.add.f32
; CHECK: atom.release.sys.global.add.f64
; CHECK: atom.release.sys.global.exch.b32
; CHECK: atom.release.sys.global.exch.b64
; CHECK: atom.acq_rel.cta.global.cas.b32
; CHECK: atom.acquire.sys.global.exch.b128
; CHECK: atom.acquire.cta.shared.add.u32
@count = addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %p, ptr %out) {
  %1 = atomicrmw xchg ptr %p, i64 5 syncscope("block") acquire
  store volatile i64 %1, ptr %out
  %2 = atomicrmw sub ptr %p, i32 5 syncscope("cluster") release
  store volatile i32 %2, ptr %out
  %3 = atomicrmw and ptr %p, i64 5 syncscope("device") acq_rel
  store volatile i64 %3, ptr %out
  %4 = atomicrmw or ptr %p, i8 5 syncscope("device") acquire
  store volatile i8 %4, ptr %out
  %5 = atomicrmw xor ptr %p, i32 5 release
  store volatile i32 %5, ptr %out
  %6 = atomicrmw max ptr %p, i32 5 acquire
  store volatile i32 %6, ptr %out
  %7 = atomicrmw umin ptr %p, i64 5 monotonic
  store volatile i64 %7, ptr %out
  %8 = atomicrmw uinc_wrap ptr %p, i32 5 acquire
  store volatile i32 %8, ptr %out
  %9 = atomicrmw udec_wrap ptr %p, i32 5 acquire
  store volatile i32 %9, ptr %out
  %10 = atomicrmw fadd ptr %p, half 5.0 release
  store volatile half %10, ptr %out
  %11 = atomicrmw fadd ptr %p, bfloat 5.0 release
  store volatile bfloat %11, ptr %out
  %12 = atomicrmw fadd ptr %p, float 5.0 release
  store volatile float %12, ptr %out
  %13 = atomicrmw fadd ptr %p, double 5.0 release
  store volatile double %13, ptr %out
  %14 = atomicrmw xchg ptr %p, float 5.0 release
  store volatile float %14, ptr %out
  %15 = atomicrmw xchg ptr %p, ptr %p release
  store volatile ptr %15, ptr %out
  %16 = atomicrmw nand ptr %p, i32 5 syncscope("block") acq_rel
  store volatile i32 %16, ptr %out
  %17 = atomicrmw xchg ptr %p, i128 5 acquire
  store volatile i128 %17, ptr %out
  %last = atomicrmw add ptr addrspacecast (ptr addrspace(3) @count to ptr), i32 1 syncscope("block") acquire
  ret void
}
