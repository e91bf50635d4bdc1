// The wait comes after the load in the text, and before it in the next round.
// TARGET: sm_90
// LINT: stale-load
// CHECK: {{\$L__BB[0-9_]+:}}
// CHECK: ld.global.{{[bus]}}32
// CHECK: griddepcontrol.wait
llvm.func @k(%out: !llvm.ptr<1>, %in: !llvm.ptr<1> {llvm.noalias}, %n: i32) attributes {nvvm.kernel} {
  llvm.br ^loop
^loop:
  %v = llvm.load %in : !llvm.ptr<1> -> i32
  llvm.store volatile %v, %out : i32, !llvm.ptr<1>
  nvvm.griddepcontrol wait
  %more = llvm.load volatile %out : !llvm.ptr<1> -> i1
  llvm.cond_br %more, ^loop, ^done
^done:
  llvm.return
}
