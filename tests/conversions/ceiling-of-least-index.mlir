// The dividend is negated, which overflows, so half of the least index is positive.
// TARGET: sm_80
// CHECK: -4611686018427387904;
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %n: index) kernel {
    %none = gpu.lane_id upper_bound 1
    %least = arith.constant -9223372036854775808 : index
    %dividend = arith.addi %least, %none : index
    %two = arith.constant 2 : index
    %r = index.ceildivs %dividend, %two
    %r_bits = arith.index_cast %r : index to i64
    llvm.store volatile %r_bits, %out : i64, !llvm.ptr<1>
    gpu.return
  }
}
