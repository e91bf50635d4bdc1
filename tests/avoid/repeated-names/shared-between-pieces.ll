; The second piece uses the first one's predicate, so braces would hide it. The loop must not be unrolled.
; TARGET: sm_80
; CHECK: .reg .pred odd;
; CHECK-NOT: .reg .pred odd;
define ptx_kernel void @k() {
entry:
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  call void asm sideeffect ".reg .pred odd; setp.ne.u32 odd, $0, 0;", "r"(i32 %round)
  call void asm sideeffect "@odd pmevent 1;", ""()
  %next = add i32 %round, 1
  %again = icmp eq i32 %round, 0
  br i1 %again, label %loop, label %end
end:
  ret void
}
