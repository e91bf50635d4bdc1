; The parameter is the thread's own copy, so the sum needs no `atom`.
; TARGET: sm_80
; CHECK-NOT: atom
; CHECK: add.s32
; CHECK-NOT: atom
define ptx_kernel void @k(ptr addrspace(1) %out, ptr byval([4 x i32]) %counts, i32 %i) {
  %at = getelementptr i32, ptr %counts, i32 %i
  %old = atomicrmw add ptr %at, i32 %i seq_cst
  %first = load i32, ptr %counts
  store i32 %first, ptr addrspace(1) %out
  ret void
}
