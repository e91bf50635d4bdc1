; ptxas ignores the change, since the kernel has no register count.
; TARGET: sm_90a
; REJECT: register count
define ptx_kernel void @k() {
  call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 232)
  ret void
}
declare void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 immarg range(i32 24, 257)) #0
attributes #0 = { convergent nocallback nofree nosync nounwind willreturn }
