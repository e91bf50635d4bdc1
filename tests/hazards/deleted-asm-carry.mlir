// The low sum is unused, so its assembly is deleted, and with it the carry that the high sum reads.
// TARGET: sm_80
// LINT: weak-flags
// CHECK: add.cc.u32
// CHECK: addc.u32
llvm.func @k(%out: !llvm.ptr<1>, %a0: i32, %a1: i32, %b0: i32, %b1: i32) attributes {nvvm.kernel} {
  %low = llvm.inline_asm "add.cc.u32 $0, $1, $2;", "=r,r,r" %a0, %b0 : (i32, i32) -> i32
  %high = llvm.inline_asm "addc.u32 $0, $1, $2;", "=r,r,r" %a1, %b1 : (i32, i32) -> i32
  llvm.store %high, %out : i32, !llvm.ptr<1>
  llvm.return
}
