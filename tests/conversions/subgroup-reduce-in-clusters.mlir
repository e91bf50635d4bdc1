// MLIR has no conversion of it.
// TARGET: sm_80
// STOCK-FAILS: failed to legalize
// CHECK-NOT: redux
// CHECK-DAG: shfl.sync.bfly.b32 {{.*}}, 2, 31, -1;
// CHECK-DAG: shfl.sync.bfly.b32 {{.*}}, 4, 31, -1;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: i32) kernel {
    %r = gpu.subgroup_reduce add %v cluster(size = 4, stride = 2) : (i32) -> i32
    llvm.store volatile %r, %out : i32, !llvm.ptr<1>
    gpu.return
  }
}
