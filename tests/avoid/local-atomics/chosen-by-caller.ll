; The helper cannot tell that its address may be on the stack.
; TARGET: sm_90
; CHECK: ld.acquire.sys.b64
define internal i64 @read(ptr %chosen) {
  %at = getelementptr i8, ptr %chosen, i32 24
  %word = load atomic i64, ptr %at acquire, align 8
  ret i64 %word
}

define ptx_kernel void @k(ptr %p, ptr %other, <4 x i32> %words, i1 %is_own) {
  %own = alloca [32 x i8], align 16
  call void @llvm.memcpy(ptr align 16 %own, ptr align 16 %p, i32 32, i1 false)
  %middle = getelementptr i8, ptr %own, i32 12
  store <4 x i32> %words, ptr %middle, align 4
  %chosen = select i1 %is_own, ptr %own, ptr %other
  %word = call i64 @read(ptr %chosen)
  call void @llvm.memcpy(ptr align 16 %p, ptr align 16 %own, i32 32, i1 false)
  store i64 %word, ptr %other
  ret void
}
