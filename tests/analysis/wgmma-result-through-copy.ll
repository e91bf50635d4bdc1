; As a front end writes it: a helper fills a struct through a reference, the struct is copied, and one member is used.
; TARGET: sm_90a
; LINT: untied-result
; CHECK: wgmma.wait_group
; CHECK: mul.
%tile = type { i32, [2 x float] }

define internal void @multiply(ptr %tile, i64 %a) convergent {
  %tile.addr = alloca ptr
  store ptr %tile, ptr %tile.addr
  %d = call { float, float, float, float } asm sideeffect "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {$0, $1, $2, $3}, $8, $8, 1, 1, 1, 0, 0;", "=f,=f,=f,=f,0,1,2,3,l,~{memory}"(float 0.0, float 0.0, float 0.0, float 0.0, i64 %a) convergent
  %x = extractvalue { float, float, float, float } %d, 1
  %own = load ptr, ptr %tile.addr
  %member = getelementptr %tile, ptr %own, i32 0, i32 1, i32 1
  store float %x, ptr %member
  ret void
}

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %a) convergent {
  %first = alloca %tile
  %copy = alloca %tile
  call void @multiply(ptr %first, i64 %a)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %first, i64 12, i1 false)
  br label %loop
loop:
  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)
  %member = getelementptr i8, ptr %copy, i32 8
  %x = load float, ptr %member
  %square = fmul float %x, %x
  store volatile float %square, ptr addrspace(1) %out
  %more = load volatile i1, ptr addrspace(1) %out
  br i1 %more, label %loop, label %done
done:
  ret void
}
