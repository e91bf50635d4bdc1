// MLIR has no conversion of it.
// TARGET: sm_80
// STOCK-FAILS: failed to legalize
// CHECK: redux.sync.max.u32
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: i32) kernel {
    %r = gpu.subgroup_reduce maxui %v : (i32) -> i32
    llvm.store volatile %r, %out : i32, !llvm.ptr<1>
    gpu.return
  }
}
