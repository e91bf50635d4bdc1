; Nothing ties the accumulator to the wait, so arithmetic on it leaves the loop.
; CHECK: wgmma.wait_group
; CHECK: mul.
define ptx_kernel void @k(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %d = call { float, float, float, float } asm sideeffect "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {$0, $1, $2, $3}, $8, $9, 1, 1, 1, 0, 0;", "=f,=f,=f,=f,0,1,2,3,l,l,~{memory}"(float 0.0, float 0.0, float 0.0, float 0.0, i64 %a, i64 %b) convergent
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  %x = extractvalue { float, float, float, float } %d, 0
  br label %loop
loop:
  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)
  %square = fmul float %x, %x ; error: untied-result
  store volatile float %square, ptr addrspace(1) %out
  %left = load volatile i32, ptr addrspace(1) %out
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
