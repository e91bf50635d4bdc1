// libdevice's function takes an `i32`, and is given an `i8`.
// TARGET: sm_80
// LINT: unsound-op
// CHECK-NOT: call
// CHECK: st.volatile.global.b32 {{.*}}, 1090519040;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %x = arith.constant 2.0 : f32
    %n = arith.constant 3 : i8
    %r = math.fpowi %x, %n : f32, i8
    llvm.store volatile %r, %out : f32, !llvm.ptr<1>
    gpu.return
  }
}
