// The guards are gone by the time code generation copies a short block into both arms of a lane test.
// TARGET: sm_90
// LINT: missing-guard
// CHECK: bar.sync
// CHECK-NOT: bar.sync
llvm.func @k(%out: !llvm.ptr<1>, %flag: !llvm.ptr<3>) attributes {nvvm.kernel} {
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %all = llvm.mlir.constant(-1 : i32) : i32
  llvm.br ^head
^head:
  %count = llvm.load volatile %flag : !llvm.ptr<3> -> i32
  %found = llvm.icmp "eq" %count, %zero : i32
  %done = nvvm.vote.sync any %all, %found -> i1
  llvm.cond_br %done, ^exit, ^test
^test:
  %low = llvm.icmp "ult" %lane, %count : i32
  llvm.cond_br %low, ^left, ^right
^left:
  llvm.store volatile %lane, %out : i32, !llvm.ptr<1>
  llvm.br ^join
^right:
  %seen = llvm.load volatile %out : !llvm.ptr<1> -> i32
  llvm.br ^join
^join:
  llvm.inline_asm has_side_effects "bar.sync 0;", "~{memory}" : () -> ()
  llvm.br ^head
^exit:
  llvm.return
}
