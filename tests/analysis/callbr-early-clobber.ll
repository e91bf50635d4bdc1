; As asm-early-clobber, but in `callbr`: the output and the input share a register.
; TARGET: sm_80
; LINT: missing-early-clobber
; CHECK: add.u32 [[SUM:%r[0-9]+]], [[SUM]], 1;
; CHECK-NOT: xor.b32 [[SUM]], [[SUM]], [[SUM]];
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %a) {
entry:
  %r = callbr i32 asm "add.u32 $0, $0, 1; xor.b32 $0, $0, $1;", "=r,r,0"(i32 %a, i32 %a) to label %next []
next:
  store i32 %r, ptr addrspace(1) %out
  ret void
}
