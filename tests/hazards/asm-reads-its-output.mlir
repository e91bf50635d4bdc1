// The assembly adds to a register that is bound only as an output, so it reads garbage.
// TARGET: sm_80
// LINT: unset-output
// REJECT: bound only as an output
llvm.func @k(%out: !llvm.ptr<1>, %a: i32, %b: i32) attributes {nvvm.kernel} {
  %sum = llvm.inline_asm "mad.lo.u32 $0, $1, $2, $0;", "=r,r,r" %a, %b : (i32, i32) -> i32
  llvm.store %sum, %out : i32, !llvm.ptr<1>
  llvm.return
}
