// For `up` the clamp is the lowest lane that may be read. It is 16 while only lanes 0 to 15 take part, so each gets its own value.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: shfl.sync.up.b32 {{.*}}, 1, 0, 65535;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %one = arith.constant 1 : i32
    %width = arith.constant 16 : i32
    %below, %valid = gpu.shuffle up %lane, %one, %width : i32
    %r = arith.select %valid, %below, %width : i32
    %slot = llvm.getelementptr %out[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    llvm.store %r, %slot : i32, !llvm.ptr<1>
    gpu.return
  }
}
