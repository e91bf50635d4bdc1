// LLVM takes `exit` for a path on which nothing is seen, and deletes the store before it.
// TARGET: sm_90a
// LINT: missing-guard
// CHECK-COUNT-2: st.global
llvm.func @k(%out: !llvm.ptr<1>, %leaves: i1) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.store %one, %out : i32, !llvm.ptr<1>
  llvm.cond_br %leaves, ^leave, ^stay
^leave:
  nvvm.exit
  llvm.br ^stay
^stay:
  llvm.store %two, %out : i32, !llvm.ptr<1>
  llvm.return
}
