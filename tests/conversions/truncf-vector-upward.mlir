// The rounding mode is dropped in each lane.
// TARGET: sm_80
// LINT: unsound-op
// CHECK-COUNT-2: cvt.rp.f32.f64
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: vector<2xf64>) kernel {
    %r = arith.truncf %v upward : vector<2xf64> to vector<2xf32>
    llvm.store volatile %r, %out : vector<2xf32>, !llvm.ptr<1>
    gpu.return
  }
}
