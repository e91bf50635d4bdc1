// The launch's shared memory comes out as a static variable of one byte.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: .extern .shared
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %from: index, %v: i8) kernel {
    %all = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %thread = gpu.thread_id x
    memref.store %v, %all[%thread] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.barrier
    %x = memref.load %all[%from] : memref<?xi8, #gpu.address_space<workgroup>>
    llvm.store %x, %out : i8, !llvm.ptr<1>
    gpu.return
  }
}
