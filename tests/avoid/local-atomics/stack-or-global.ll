; The optimiser cuts the array at byte 12, which leaves the word at byte 24 unaligned.
; TARGET: sm_90
; CHECK: ld.acquire.sys.b64
define ptx_kernel void @k(ptr %p, ptr %other, <4 x i32> %words, i1 %is_own) {
  %own = alloca [32 x i8], align 16
  call void @llvm.memcpy(ptr align 16 %own, ptr align 16 %p, i32 32, i1 false)
  %middle = getelementptr i8, ptr %own, i32 12
  store <4 x i32> %words, ptr %middle, align 4
  %chosen = select i1 %is_own, ptr %own, ptr %other
  %at = getelementptr i8, ptr %chosen, i32 24
  %word = load atomic i64, ptr %at acquire, align 8
  call void @llvm.memcpy(ptr align 16 %p, ptr align 16 %own, i32 32, i1 false)
  store i64 %word, ptr %other
  ret void
}
