; The helper's `noalias` parameter is the caller's own stack array, which no other thread can write.
; TARGET: sm_80
; LINT: none
; CHECK: bar.sync
target triple = "nvptx64-nvidia-cuda"
define internal float @step(ptr noalias %sums, i32 %i, float %x) alwaysinline convergent {
  %mine = getelementptr float, ptr %sums, i32 %i
  store float %x, ptr %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = xor i32 %i, 1
  %other = getelementptr float, ptr %sums, i32 %j
  store float 1.0, ptr %other
  %back = load float, ptr %mine
  ret float %back
}
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %i, float %x) convergent {
  %sums = alloca [8 x float]
  %r = call float @step(ptr %sums, i32 %i, float %x) convergent
  store float %r, ptr addrspace(1) %out
  ret void
}
