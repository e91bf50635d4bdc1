// Lanes 16 to 31 run a shuffle whose mask lacks them, which PTX leaves undefined.
// TARGET: sm_80
// CHECK: %laneid
// CHECK: bra
// CHECK: shfl.sync.bfly.b32 {{.*}}, 1, 15, 65535;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: f32) kernel {
    %one = arith.constant 1 : i32
    %width = arith.constant 16 : i32
    %r, %valid = gpu.shuffle xor %v, %one, %width : f32
    llvm.store volatile %r, %out : f32, !llvm.ptr<1>
    gpu.return
  }
}
