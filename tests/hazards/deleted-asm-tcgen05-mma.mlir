// The usual spelling of the instruction, with its predicate made in place, must be recognised.
// TARGET: sm_100a
// LINT: weak-flags
// CHECK: tcgen05.mma.cta_group::1.kind::f16
llvm.func @k(%d: i32, %a: i64, %b: i64, %describe: i32, %add: i32) attributes {nvvm.kernel} {
  llvm.inline_asm "{ .reg .pred p; setp.ne.b32 p, $4, 0; tcgen05.mma.cta_group::1.kind::f16 [$0], $1, $2, $3, p; }", "r,l,l,r,r" %d, %a, %b, %describe, %add : (i32, i64, i64, i32, i32) -> ()
  llvm.return
}
