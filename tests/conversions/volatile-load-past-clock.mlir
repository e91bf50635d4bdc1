// The volatile loads of both arms become one at the join, so the first is no longer timed.
// TARGET: sm_80
// LINT: missing-guard
// CHECK: ld.volatile
// CHECK: %clock64
gpu.module @m {
  llvm.func @k(%out: !llvm.ptr<1>, %p: !llvm.ptr<1>, %q: !llvm.ptr<1>, %timed: i1) attributes {nvvm.kernel} {
    %zero = llvm.mlir.constant(0 : i64) : i64
    llvm.cond_br %timed, ^left, ^right
  ^left:
    %x = llvm.load volatile %p : !llvm.ptr<1> -> i64
    %now = nvvm.read.ptx.sreg.clock64 : i64
    llvm.br ^join(%x, %now : i64, i64)
  ^right:
    %y = llvm.load volatile %q : !llvm.ptr<1> -> i64
    llvm.br ^join(%y, %zero : i64, i64)
  ^join(%v: i64, %when: i64):
    %r = llvm.add %v, %when : i64
    llvm.store %r, %out : i64, !llvm.ptr<1>
    llvm.return
  }
}
