// The arms differ only in an operand that must be a constant. `convert-vector-to-llvm` merges them and
// passes it as a block argument, so a valid kernel is refused. The stock passes compile it.
// TARGET: sm_90
// STOCK-FAILS: immarg operand has non-immediate parameter
// CHECK-DAG: bfind.u32
// CHECK-DAG: bfind.shiftamt.u32
llvm.func @k(%out: !llvm.ptr<1>, %v: i32, %from_top: i1) attributes {nvvm.kernel} {
  llvm.cond_br %from_top, ^left, ^right
^left:
  %yes = llvm.mlir.constant(true) : i1
  %shift = llvm.call_intrinsic "llvm.nvvm.flo.u"(%v, %yes) : (i32, i1) -> i32
  llvm.br ^join(%shift : i32)
^right:
  %no = llvm.mlir.constant(false) : i1
  %place = llvm.call_intrinsic "llvm.nvvm.flo.u"(%v, %no) : (i32, i1) -> i32
  llvm.br ^join(%place : i32)
^join(%r: i32):
  llvm.store %r, %out : i32, !llvm.ptr<1>
  llvm.return
}
