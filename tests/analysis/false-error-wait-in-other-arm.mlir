// No path leads from the wait to the load.
// TARGET: sm_90
// LINT: none
// CHECK: griddepcontrol.wait
llvm.func @k(%out: !llvm.ptr<1>, %in: !llvm.ptr<1> {llvm.noalias}, %c: i1) attributes {nvvm.kernel} {
  llvm.cond_br %c, ^a, ^b
^a:
  nvvm.griddepcontrol wait
  llvm.return
^b:
  %late = llvm.load %in : !llvm.ptr<1> -> i32
  llvm.store volatile %late, %out : i32, !llvm.ptr<1>
  llvm.return
}
