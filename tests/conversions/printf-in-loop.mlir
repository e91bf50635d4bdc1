// Each round takes new room on the stack, and none is given back.
// TARGET: sm_80
// CHECK-NOT: alloca
// CHECK: vprintf,
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %n: i32) kernel {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.for %i = %zero to %n step %one : i32 {
      gpu.printf "%d", %i : i32
    }
    gpu.return
  }
}
