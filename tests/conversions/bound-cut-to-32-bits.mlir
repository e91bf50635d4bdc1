// The bound becomes 4, so LLVM takes the test to be always true.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: %ctaid.x
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %block = gpu.block_id x upper_bound 4294967300
    %four = arith.constant 4 : index
    %is_early = arith.cmpi ult, %block, %four : index
    %r = arith.extui %is_early : i1 to i32
    llvm.store volatile %r, %out : i32, !llvm.ptr<1>
    gpu.return
  }
}
