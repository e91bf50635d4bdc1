// MLIR has no conversion of it. Only the lanes in the branch may take part.
// TARGET: sm_70
// STOCK-FAILS: failed to legalize
// CHECK: activemask.b32 [[ACTIVE:%r[0-9]+]];
// CHECK: shfl.sync.idx.b32 {{.*}}, 31, [[ACTIVE]];
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: i8, %c: i1) kernel {
    scf.if %c {
      %r = gpu.subgroup_broadcast %v, first_active_lane : i8
      llvm.store volatile %r, %out : i8, !llvm.ptr<1>
    }
    gpu.return
  }
}
