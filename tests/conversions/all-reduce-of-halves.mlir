// MLIR reduces only words, and only where the op is marked `uniform`.
// TARGET: sm_80
// STOCK-FAILS: failed to legalize
// CHECK: add.rn.f16
// CHECK: bar.sync
// CHECK: bar.sync
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: f16) kernel {
    %total = gpu.all_reduce add %v {} : (f16) -> f16
    llvm.store volatile %total, %out : f16, !llvm.ptr<1>
    gpu.return
  }
}
