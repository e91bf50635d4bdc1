// With a rounding mode, LLVM cannot narrow an f64 at all.
// TARGET: sm_80
// STOCK-FAILS: unsupported library call
// LINT: unsound-op
// CHECK-COUNT-2: cvt.rp.f32.f64
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: vector<2xf64>) kernel {
    %r = arith.truncf %v upward : vector<2xf64> to vector<2xf32>
    llvm.store volatile %r, %out : vector<2xf32>, !llvm.ptr<1>
    gpu.return
  }
}
