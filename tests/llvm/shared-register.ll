; The output and the input meet in a phi, so they get one register.
; CHECK: mov.b32 [[OUT:%r[0-9]+]], 1;
; CHECK-NOT: add.s32 [[OUT]], [[OUT]], [[OUT]];
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
entry:
  br label %loop
loop:
  %old = phi i32 [ %n, %entry ], [ %new, %loop ]
  %new = call i32 asm "mov.b32 $0, 1; add.s32 $0, $0, $1;", "=r,r"(i32 %old) ; error: missing-early-clobber
  %left = load volatile i32, ptr addrspace(1) %out
  %more = icmp ne i32 %left, 0
  br i1 %more, label %loop, label %done
done:
  store volatile i32 %new, ptr addrspace(1) %out
  ret void
}
