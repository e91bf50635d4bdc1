; Only an addend that may be tiny, in memory that may be global, needs the loop. A function that flushes needs none.
; TARGET: sm_80
; CHECK-LABEL: .entry k
; CHECK: atom.relaxed.gpu.global.add.f32
; CHECK: atom.relaxed.gpu.global.cas.b32
; CHECK: atom.acq_rel.sys.add.f32
; CHECK: atom.acq_rel.sys.cas.b32
; CHECK-NOT: cas
define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %s, ptr addrspace(1) %table, float %x) {
  %first = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("device") monotonic
  %anywhere = load volatile ptr, ptr addrspace(1) %table
  %second = atomicrmw fadd ptr %anywhere, float %first acq_rel
  %third = atomicrmw fadd ptr addrspace(3) %s, float %second syncscope("block") monotonic
  store float %third, ptr addrspace(1) %table
  atomicrmw fadd ptr addrspace(1) %p, float 1.0 syncscope("device") monotonic
  ret void
}

define ptx_kernel void @flushing(ptr addrspace(1) %p, float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("device") monotonic
  ret void
}
