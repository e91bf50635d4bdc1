// Written in MLIR's gpu and nvgpu dialects, whose own passes turn it into NVVM ops.
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!map = !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!tile = !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>
!sums = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

gpu.module @kernels {
  memref.global "private" @a : memref<64x64xf16, 3> {alignment = 1024 : i64}
  memref.global "private" @b : memref<64x64xf16, 3> {alignment = 1024 : i64}
  memref.global "private" @c : memref<64x64xf32, 3>

  gpu.func @shuffles(%out: memref<32xf32, 1>, %value: f32) kernel {
    %lane = gpu.thread_id x
    %distance = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %across, %valid = gpu.shuffle xor %value, %distance, %width : f32
    %below, %also_valid = gpu.shuffle down %across, %distance, %width : f32
    %chosen = arith.select %also_valid, %below, %value : f32
    gpu.barrier
    memref.store %chosen, %out[%lane] : memref<32xf32, 1>
    gpu.return
  }

  gpu.func @wmma(%in: memref<16x16xf16, 1>, %out: memref<16x16xf32, 1>) kernel {
    %zero = arith.constant 0 : index
    %a = gpu.subgroup_mma_load_matrix %in[%zero, %zero] {leadDimension = 16 : index} : memref<16x16xf16, 1> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %b = gpu.subgroup_mma_load_matrix %in[%zero, %zero] {leadDimension = 16 : index} : memref<16x16xf16, 1> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %c = gpu.subgroup_mma_load_matrix %out[%zero, %zero] {leadDimension = 16 : index} : memref<16x16xf32, 1> -> !gpu.mma_matrix<16x16xf32, "COp">
    %d = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %d, %out[%zero, %zero] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<16x16xf32, 1>
    gpu.return
  }

  gpu.func @mma(%out: memref<1xf32, 1>) kernel {
    %zero = arith.constant 0 : index
    %tile = memref.get_global @a : memref<64x64xf16, 3>
    %a = nvgpu.ldmatrix %tile[%zero, %zero] {transpose = false, numTiles = 4 : i32} : memref<64x64xf16, 3> -> vector<4x2xf16>
    %b = nvgpu.ldmatrix %tile[%zero, %zero] {transpose = true, numTiles = 2 : i32} : memref<64x64xf16, 3> -> vector<2x2xf16>
    %c = arith.constant dense<0.0> : vector<2x2xf32>
    %d = nvgpu.mma.sync (%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %first = vector.extract %d[0, 0] : f32 from vector<2x2xf32>
    memref.store %first, %out[%zero] : memref<1xf32, 1>
    gpu.return
  }

  gpu.func @tma_wgmma(%address: !llvm.ptr, %out: memref<1xf32, 1>) kernel {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %bytes = arith.constant 16384 : index
    %ticks = arith.constant 1000000 : index
    %even = arith.constant false
    %map = builtin.unrealized_conversion_cast %address : !llvm.ptr to !map
    %a = memref.get_global @a : memref<64x64xf16, 3>
    %b = memref.get_global @b : memref<64x64xf16, 3>
    %c = memref.get_global @c : memref<64x64xf32, 3>
    %thread = gpu.thread_id x
    %leader = arith.cmpi eq, %thread, %zero : index
    %barriers = nvgpu.mbarrier.create -> !barriers
    nvgpu.mbarrier.init %barriers[%zero], %one, predicate = %leader : !barriers
    gpu.barrier
    nvgpu.mbarrier.arrive.expect_tx %barriers[%zero], %bytes : !barriers
    nvgpu.tma.async.load %map[%zero, %zero], %barriers[%zero] to %a : !map, !barriers -> memref<64x64xf16, 3>
    nvgpu.tma.async.load %map[%zero, %zero], %barriers[%zero] to %b, predicate = %leader : !map, !barriers -> memref<64x64xf16, 3>
    nvgpu.mbarrier.try_wait.parity %barriers[%zero], %even, %ticks : !barriers
    %left = nvgpu.warpgroup.generate.descriptor %a, %map : memref<64x64xf16, 3>, !map -> !tile
    %right = nvgpu.warpgroup.generate.descriptor %b, %map : memref<64x64xf16, 3>, !map -> !tile
    %zeros = nvgpu.warpgroup.mma.init.accumulator -> !sums
    %sums = nvgpu.warpgroup.mma %left, %right, %zeros {transposeB} : !tile, !tile, !sums -> !sums
    nvgpu.warpgroup.mma.store %sums, %c : !sums to memref<64x64xf32, 3>
    %first = memref.load %c[%zero, %zero] : memref<64x64xf32, 3>
    memref.store %first, %out[%zero] : memref<1xf32, 1>
    gpu.return
  }
}
