//! Runs the two GEMMs for Hopper, and times the larger beside cuBLAS.

use crate::{
    expected,
    gpu::{Gpu, Result, TensorMap, one_block},
};
use cudarc::{
    cublas::{self, CudaBlas, Gemm, GemmConfig, sys::cublasOperation_t},
    driver::{
        CudaFunction, CudaSlice, LaunchConfig, PushKernelArg,
        sys::{CUdevice_attribute, CUfunction_attribute, CUtensorMapSwizzle},
    },
};
use half::f16;
use std::time::Instant;

const SHARED_BYTES: u32 = 196_608;
const GOAL_PERCENT: f64 = 80.0;

pub fn check_tile(gpu: &Gpu) -> Result<String> {
    const M: usize = 64;
    const N: usize = 32;
    const K: usize = 64;
    let (function, a, b) = (gpu.kernel("wgmma_gemm")?, expected::values(M * K, 2), expected::values(N * K, 3));
    let (device_a, device_b, mut c) = (gpu.upload(&a)?, gpu.upload(&b)?, gpu.stream.alloc_zeros::<f32>(M * N)?);
    let map = |matrix, rows| gpu.tensor_map(matrix, K, [8, rows], CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_NONE);
    let (map_a, map_b) = (map(&device_a, M as u32)?, map(&device_b, N as u32)?);
    // SAFETY: the arguments match the kernel's parameters, and the matrices live until the copy below has finished.
    unsafe { gpu.stream.launch_builder(&function).arg(&map_a).arg(&map_b).arg(&mut c).launch(one_block(128)) }?;
    expected::compare(&gpu.stream.clone_dtoh(&c)?, &expected::product(&a, &b, K), 0.0)?;
    Ok(format!("all {} elements match", M * N))
}

/// The inputs of `hopper_gemm`, on the GPU.
struct Product {
    function: CudaFunction,
    matrices: [CudaSlice<f16>; 2],
    maps: [TensorMap; 2],
    sizes: [i32; 3],
}

impl Product {
    fn new(gpu: &Gpu, a: &[f32], b: &[f32], k: usize) -> Result<Self> {
        let (function, matrices) = (gpu.kernel("hopper_gemm")?, [gpu.upload(a)?, gpu.upload(b)?]);
        function.set_attribute(
            CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            SHARED_BYTES as i32,
        )?;
        let map = |matrix, rows| gpu.tensor_map(matrix, k, [64, rows], CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B);
        let maps = [map(&matrices[0], 128)?, map(&matrices[1], 256)?];
        Ok(Self { function, matrices, maps, sizes: [a.len() / k, b.len() / k, k].map(|size| size as i32) })
    }

    fn start(&self, gpu: &Gpu, c: &mut CudaSlice<f16>, blocks: u32) -> Result<()> {
        let (mut launch, [m, n, k]) = (gpu.stream.launch_builder(&self.function), &self.sizes);
        launch.arg(&self.maps[0]).arg(&self.maps[1]).arg(c).arg(m).arg(n).arg(k);
        // SAFETY: the arguments match the kernel's parameters, and every caller gives a `c` of `m` by `n`.
        unsafe {
            launch.launch(LaunchConfig { grid_dim: (blocks, 1, 1), shared_mem_bytes: SHARED_BYTES, ..one_block(384) })
        }?;
        Ok(())
    }
}

pub fn check(gpu: &Gpu) -> Result<String> {
    // The last band of rows is short, the ring wraps within a tile, and the blocks get unequal numbers of tiles.
    let (m, n, k, blocks) = (18 * 128, 2 * 256, 5 * 64, 7);
    let (a, b) = (expected::values(m * k, 2), expected::values(n * k, 3));
    let (product, mut c) = (Product::new(gpu, &a, &b, k)?, gpu.stream.alloc_zeros::<f16>(m * n)?);
    product.start(gpu, &mut c, blocks)?;
    let rounded: Vec<f32> = expected::product(&a, &b, k).into_iter().map(|sum| f16::from_f32(sum).to_f32()).collect();
    expected::compare(&gpu.download(&c)?, &rounded, 0.0)?;
    Ok(format!("all {} elements match", m * n))
}

/// Times both in turn, and reports the round whose ratio is the median.
pub fn race(gpu: &Gpu) -> Result<String> {
    const SIZE: usize = 4096;
    const ROUNDS: usize = 11;
    const LAUNCHES: u32 = 20;
    // SAFETY: this only tries to load the library. Without the test, cudarc would panic.
    if !unsafe { cublas::sys::is_culib_present() } {
        return Err("cuBLAS is not on the library path; the CUDA toolkit and NVIDIA's Python packages hold it".into());
    }
    let product = Product::new(gpu, &expected::values(SIZE * SIZE, 2), &expected::values(SIZE * SIZE, 3), SIZE)?;
    let blocks = gpu.stream.context().attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let (blas, size) = (CudaBlas::new(gpu.stream.clone())?, SIZE as i32);
    // cuBLAS is column-major, so it computes the transpose: B times transpose(A).
    let (transa, transb) = (cublasOperation_t::CUBLAS_OP_T, cublasOperation_t::CUBLAS_OP_N);
    let (alpha, beta) = (f16::ONE, f16::ZERO);
    let config = GemmConfig { transa, transb, m: size, n: size, k: size, alpha, lda: size, ldb: size, beta, ldc: size };
    let teraflops = |start: &mut dyn FnMut() -> Result<()>| -> Result<f64> {
        gpu.stream.synchronize()?;
        let began = Instant::now();
        (0..LAUNCHES).try_for_each(|_| start())?;
        gpu.stream.synchronize()?;
        Ok(2.0 * (SIZE as f64).powi(3) * f64::from(LAUNCHES) / began.elapsed().as_secs_f64() / 1e12)
    };
    let (mut ours, mut theirs) = (gpu.stream.alloc_zeros(SIZE * SIZE)?, gpu.stream.alloc_zeros(SIZE * SIZE)?);
    let ([a, b], mut rounds) = (&product.matrices, Vec::new());
    for _ in 0..ROUNDS {
        let own = teraflops(&mut || product.start(gpu, &mut ours, blocks.cast_unsigned()))?;
        // SAFETY: all three matrices are `SIZE` by `SIZE`.
        let other = teraflops(&mut || Ok(unsafe { blas.gemm(config, b, a, &mut theirs) }?))?;
        rounds.push((100.0 * own / other, own, other));
    }
    expected::compare(&gpu.download(&ours)?, &gpu.download(&theirs)?, 0.0)?;
    rounds.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (percent, own, other) = rounds[ROUNDS / 2];
    let verdict = if percent >= GOAL_PERCENT { "met" } else { "missed" };
    Ok(format!("{own:.0} and {other:.0} TFLOPS at {SIZE}³, or {percent:.0}%: the goal of {GOAL_PERCENT}% is {verdict}"))
}
