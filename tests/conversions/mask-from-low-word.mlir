// Only the low 32 bits of the bound make the mask.
// TARGET: sm_80
// CHECK: setp.gt.s64
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %n: index) kernel {
    %mask = vector.create_mask %n : vector<2xi1>
    %r = arith.extui %mask : vector<2xi1> to vector<2xi32>
    llvm.store volatile %r, %out : vector<2xi32>, !llvm.ptr<1>
    gpu.return
  }
}
