; An accumulator is stored before its wait.
; TARGET: sm_90a
; REJECT: wait
define ptx_kernel void @k(ptr addrspace(1) %0, i64 %1, i64 %2) {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  %4 = call { i32, i32, i32, i32 } asm sideeffect "{\0A.reg .pred p;\0Asetp.ne.b32 p, $10, 0;\0Awgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {$0, $1, $2, $3}, $8, $9, p;\0A}\0A", "=r,=r,=r,=r,0,1,2,3,l,l,n"(i32 0, i32 0, i32 0, i32 0, i64 %1, i64 %2, i32 1)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  %5 = extractvalue { i32, i32, i32, i32 } %4, 0
  store volatile i32 %5, ptr addrspace(1) %0, align 4
  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)
  ret void
}
declare void @llvm.nvvm.wgmma.fence.sync.aligned() #0
declare void @llvm.nvvm.wgmma.commit_group.sync.aligned() #0
declare void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 immarg) #0
attributes #0 = { convergent nounwind }
