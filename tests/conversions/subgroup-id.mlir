// MLIR has no conversion of it. `%warpid` would be wrong, since it can change.
// TARGET: sm_80
// STOCK-FAILS: failed to legalize
// CHECK-DAG: %tid.z
// CHECK-DAG: %ntid.x
// CHECK: shr.u32 {{.*}}, 5;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %r = gpu.subgroup_id : index
    %r_bits = arith.index_cast %r : index to i64
    llvm.store volatile %r_bits, %out : i64, !llvm.ptr<1>
    gpu.return
  }
}
