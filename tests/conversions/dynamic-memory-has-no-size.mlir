// The memref's size is 0, whatever the launch gave.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: %dynamic_smem_size
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %all = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %first = arith.constant 0 : index
    %size = memref.dim %all, %first : memref<?xi8, #gpu.address_space<workgroup>>
    %size_bits = arith.index_cast %size : index to i64
    llvm.store volatile %size_bits, %out : i64, !llvm.ptr<1>
    gpu.return
  }
}
