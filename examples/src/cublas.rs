//! Times `hopper_gemm` beside cuBLAS.

use cudarc::{
    cublas::{self, CudaBlas, Gemm, GemmConfig, sys::cublasOperation_t},
    driver::sys::CUdevice_attribute,
};
use nvvm_examples::{
    checks::{
        expected::{compare, halves, values},
        hopper_maps,
    },
    kernels::hopper_gemm,
};
use nvvm_ops::launch::{Device, Gpu, f16};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: usize = 4096;
const ROUNDS: usize = 11;
const LAUNCHES: u32 = 20;
const GOAL_PERCENT: f64 = 80.0;

/// Times both in turn, and reports the round whose ratio is the median.
pub fn race(gpu: &Gpu) -> Result<String> {
    // SAFETY: this only tries to load the library. Without the test, cudarc would panic.
    if !unsafe { cublas::sys::is_culib_present() } {
        return Err("cuBLAS is not on the library path; the CUDA toolkit and NVIDIA's Python packages have it".into());
    }
    let kernel = nvvm_ops::compile_kernel(&nvvm_ops::registry(), &[hopper_gemm::TARGET], hopper_gemm::define)?;
    let (stream, device, [map_a, map_b]) = (gpu.stream(), Device::Gpu(gpu.clone()), hopper_maps([SIZE; 3]));
    let (a, b) =
        (stream.clone_htod(&halves(&values(SIZE * SIZE, 2)))?, stream.clone_htod(&halves(&values(SIZE * SIZE, 3)))?);
    let blocks = stream.context().attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    let (blas, size) = (CudaBlas::new(stream.clone())?, SIZE as i32);
    // cuBLAS is column-major, so it computes the transpose: B times transpose(A).
    let (transa, transb) = (cublasOperation_t::CUBLAS_OP_T, cublasOperation_t::CUBLAS_OP_N);
    let (alpha, beta) = (f16::ONE, f16::ZERO);
    let config = GemmConfig { transa, transb, m: size, n: size, k: size, alpha, lda: size, ldb: size, beta, ldc: size };
    let teraflops = |start: &mut dyn FnMut() -> Result<()>| -> Result<f64> {
        stream.synchronize()?;
        let began = Instant::now();
        (0..LAUNCHES).try_for_each(|_| start())?;
        stream.synchronize()?;
        Ok(2.0 * (SIZE as f64).powi(3) * f64::from(LAUNCHES) / began.elapsed().as_secs_f64() / 1e12)
    };
    let (mut ours, mut theirs) = (stream.alloc_zeros::<f16>(SIZE * SIZE)?, stream.alloc_zeros::<f16>(SIZE * SIZE)?);
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let own = teraflops(&mut || {
            let arguments = ([(&a, &map_a), (&b, &map_b)], &mut ours, [SIZE as u32; 3]);
            Ok(kernel.launch(&device, blocks.cast_unsigned(), arguments).map(drop)?)
        })?;
        // SAFETY: all three matrices are `SIZE` by `SIZE`.
        let other = teraflops(&mut || Ok(unsafe { blas.gemm(config, &b, &a, &mut theirs) }?))?;
        rounds.push((100.0 * own / other, own, other));
    }
    compare("c", &stream.clone_dtoh(&ours)?, &stream.clone_dtoh(&theirs)?, 0.0)?;
    rounds.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (percent, own, other) = rounds[ROUNDS / 2];
    let verdict = if percent >= GOAL_PERCENT { "met" } else { "missed" };
    Ok(format!("{own:.0} and {other:.0} TFLOPS at {SIZE}³, or {percent:.0}%: the goal of {GOAL_PERCENT}% is {verdict}"))
}
