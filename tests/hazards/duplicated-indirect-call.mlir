// A call that can reach a convergent op through a pointer must itself be convergent.
// TARGET: sm_90a
// LINT: non-convergent-function
// CHECK: .callprototype
// CHECK-NOT: .callprototype
llvm.func internal @sync() {
  nvvm.barrier
  llvm.return
}
llvm.func @k(%out: !llvm.ptr<1>, %other: !llvm.ptr, %which: i1) attributes {nvvm.kernel} {
  %sync = llvm.mlir.addressof @sync : !llvm.ptr
  %helper = llvm.select %which, %sync, %other : i1, !llvm.ptr
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %first = llvm.icmp "eq" %lane, %zero : i32
  llvm.cond_br %first, ^before, ^join
^before:
  llvm.store volatile %zero, %out : i32, !llvm.ptr<1>
  llvm.br ^join
^join:
  llvm.call %helper() : !llvm.ptr, () -> ()
  llvm.cond_br %first, ^after, ^done
^after:
  llvm.store volatile %lane, %out : i32, !llvm.ptr<1>
  llvm.br ^done
^done:
  llvm.return
}
