; An earlier run of the optimiser wrote down that both helpers touch only their arguments.
; TARGET: sm_80
; CHECK-LABEL: .entry k(
; CHECK: ld.shared
@tile = internal addrspace(3) global [64 x i32] undef
define internal void @lock(ptr addrspace(1) %lock) noinline nounwind memory(argmem: readwrite) {
  %old = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 acq_rel acquire
  ret void
}
define internal void @outer(ptr addrspace(1) %lock) noinline nounwind memory(argmem: readwrite) {
  call void @lock(ptr addrspace(1) %lock) memory(argmem: readwrite)
  ret void
}
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %lock, i32 %at) {
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %at
  store i32 %at, ptr addrspace(3) %slot
  call void @outer(ptr addrspace(1) %lock) memory(argmem: readwrite)
  %seen = load i32, ptr addrspace(3) %slot
  store i32 %seen, ptr addrspace(1) %out
  ret void
}
