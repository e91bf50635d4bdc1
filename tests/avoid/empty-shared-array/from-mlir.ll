; This is what stock MLIR makes of `gpu.dynamic_shared_memory`.
; TARGET: sm_80
; CHECK: .extern .shared
@__dynamic_shmem__0 = internal addrspace(3) global [0 x i8] undef, align 16
define ptx_kernel void @k(i32 %at) {
  %slot = getelementptr i32, ptr addrspace(3) @__dynamic_shmem__0, i32 %at
  store volatile i32 %at, ptr addrspace(3) %slot
  ret void
}
