// The first instruction overwrites $0 before the second reads $1, and both were given the same value.
// TARGET: sm_80
// LINT: missing-early-clobber
// CHECK: add.u32 [[SUM:%r[0-9]+]], [[SUM]], 1;
// CHECK-NOT: xor.b32 [[SUM]], [[SUM]], [[SUM]];
llvm.func @k(%out: !llvm.ptr<1>, %a: i32) attributes {nvvm.kernel} {
  %r = llvm.inline_asm "add.u32 $0, $0, 1; xor.b32 $0, $0, $1;", "=r,r,0" %a, %a : (i32, i32) -> i32
  llvm.store %r, %out : i32, !llvm.ptr<1>
  llvm.return
}
