// The rounding mode is dropped, and the value is rounded to nearest.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: cvt.rz.f16.f32
gpu.module @m {
  llvm.func @k(%out: !llvm.ptr<1>, %v: f32) attributes {nvvm.kernel} {
    %r = arith.truncf %v toward_zero : f32 to f16
    llvm.store %r, %out : f16, !llvm.ptr<1>
    llvm.return
  }
}
