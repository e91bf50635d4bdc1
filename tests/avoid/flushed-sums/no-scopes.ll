; Adding zero would wipe out a subnormal number. This GPU's atomics have neither an ordering nor a scope.
; TARGET: sm_52
; CHECK: atom.global.cas.b32
define ptx_kernel void @k(ptr addrspace(1) %p) {
  atomicrmw fadd ptr addrspace(1) %p, float 0.0 monotonic
  ret void
}
