// MLIR has no conversion of it.
// TARGET: sm_80
// STOCK-FAILS: failed to legalize
// CHECK-COUNT-2: shfl.sync.idx.b32 {{.*}}, 7, 255;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: f64) kernel {
    %r, %valid = gpu.rotate %v, 3, 8 : f64
    llvm.store volatile %r, %out : f64, !llvm.ptr<1>
    gpu.return
  }
}
