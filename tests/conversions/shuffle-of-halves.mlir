// MLIR shuffles only scalars of 32 or 64 bits.
// TARGET: sm_60
// STOCK-FAILS: must be 32-bit
// CHECK-COUNT-2: shfl.sync.down.b32 {{.*}}, 1, 31, -1;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: vector<3xf16>) kernel {
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %r, %valid = gpu.shuffle down %v, %one, %width : vector<3xf16>
    llvm.store volatile %r, %out : vector<3xf16>, !llvm.ptr<1>
    gpu.return
  }
}
