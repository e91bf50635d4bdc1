// libdevice's function takes an `i32`, and is given an `i64`.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: cvt.rn.f64.s64
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %x: f32, %n: i64) kernel {
    %r = math.fpowi %x, %n : f32, i64
    llvm.store volatile %r, %out : f32, !llvm.ptr<1>
    gpu.return
  }
}
