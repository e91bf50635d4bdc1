// A `func.func` that holds a convergent op must be convergent too, as an `llvm.func` is.
// TARGET: sm_80
// LINT: non-convergent-function
// CHECK: shfl.sync
// CHECK-NOT: shfl.sync
func.func private @swap(%v: i32) -> i32 {
  %all = llvm.mlir.constant(-1 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %last = llvm.mlir.constant(31 : i32) : i32
  %r = nvvm.shfl.sync bfly %all, %v, %one, %last : i32 -> i32
  return %r : i32
}
llvm.func @k(%out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %first = llvm.icmp "eq" %lane, %zero : i32
  llvm.cond_br %first, ^before, ^join
^before:
  llvm.store volatile %zero, %out : i32, !llvm.ptr<1>
  llvm.br ^join
^join:
  %r = func.call @swap(%lane) : (i32) -> i32
  llvm.cond_br %first, ^after, ^done
^after:
  llvm.store volatile %r, %out : i32, !llvm.ptr<1>
  llvm.br ^done
^done:
  llvm.return
}
