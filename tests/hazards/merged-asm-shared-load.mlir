// Assembly that loads, written with no side effects, is merged across the barrier that publishes a new value.
// TARGET: sm_80
// LINT: weak-flags
// CHECK: ld.shared
// CHECK: bar.sync
// CHECK: ld.shared
llvm.func @k(%out: !llvm.ptr<1>, %address: i32) attributes {nvvm.kernel} {
  %before = llvm.inline_asm "ld.shared.b32 $0, [$1];", "=r,r" %address : (i32) -> i32
  nvvm.barrier
  %after = llvm.inline_asm "ld.shared.b32 $0, [$1];", "=r,r" %address : (i32) -> i32
  %change = llvm.sub %after, %before : i32
  llvm.store %change, %out : i32, !llvm.ptr<1>
  llvm.return
}
