//! Loads the PTX that `nvvm-examples kernels` wrote, runs the first two kernels, and compares their
//! results with the CPU's. It needs NVIDIA's driver when it runs, and nothing of MLIR.

mod expected;

use cudarc::{
    driver::{
        CudaContext, CudaFunction, CudaSlice, CudaStream, DevicePtr, DeviceRepr, LaunchConfig, PushKernelArg, sys,
    },
    nvrtc::Ptx,
};
use expected::{K, M, N};
use half::f16;
use std::{env, error::Error, fs, path::Path, process::ExitCode, sync::Arc};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[repr(transparent)]
struct TensorMap(sys::CUtensorMap);

// SAFETY: a tensor map is 128 plain bytes, which the kernel takes by value.
unsafe impl DeviceRepr for TensorMap {}

fn kernel(stream: &Arc<CudaStream>, folder: &Path, name: &str) -> Result<CudaFunction> {
    let path = folder.join(format!("{name}.ptx"));
    let ptx = fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(stream.context().load_module(Ptx::from_src(ptx))?.load_function(name)?)
}

fn one_block(threads: u32) -> LaunchConfig {
    LaunchConfig { grid_dim: (1, 1, 1), block_dim: (threads, 1, 1), shared_mem_bytes: 0 }
}

fn warp_reduce(stream: &Arc<CudaStream>, folder: &Path) -> Result<String> {
    let (function, values) = (kernel(stream, folder, "warp_reduce")?, expected::values(10_000, 1));
    let (input, count) = (stream.clone_htod(&values)?, i32::try_from(values.len())?);
    let (mut sum, mut cycles) = (stream.alloc_zeros::<f32>(1)?, stream.alloc_zeros::<u64>(1)?);
    // SAFETY: the arguments match the kernel's parameters, and it stays within them.
    unsafe {
        stream.launch_builder(&function).arg(&input).arg(&mut sum).arg(&mut cycles).arg(&count).launch(one_block(32))
    }?;
    expected::compare(&stream.clone_dtoh(&sum)?, &[values.iter().sum()])?;
    match stream.clone_dtoh(&cycles)?[0] {
        0 => Err("it took no cycles, so its two clock reads were merged".into()),
        cycles => Ok(format!("the sum matches, in {cycles} cycles")),
    }
}

/// A map of a row-major `f16` matrix with `K` columns, whose box is 8 columns of every row.
fn tensor_map(stream: &CudaStream, matrix: &CudaSlice<u16>) -> Result<TensorMap> {
    let rows = matrix.len() / K;
    let (extents, row_bytes, box_extents) = ([K as u64, rows as u64], [2 * K as u64], [8, u32::try_from(rows)?]);
    let mut map = sys::CUtensorMap { opaque: [0; 16] };
    // SAFETY: each array has the length that a rank of 2 asks for, and the address is a live allocation's.
    unsafe {
        sys::cuTensorMapEncodeTiled(
            &mut map,
            sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
            2,
            matrix.device_ptr(stream).0 as *mut _,
            extents.as_ptr(),
            row_bytes.as_ptr(),
            box_extents.as_ptr(),
            [1, 1].as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            sys::CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_NONE,
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_NONE,
            sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    }
    .result()?;
    Ok(TensorMap(map))
}

fn wgmma_gemm(stream: &Arc<CudaStream>, folder: &Path) -> Result<String> {
    let function = kernel(stream, folder, "wgmma_gemm")?;
    let (a, b) = (expected::values(M * K, 2), expected::values(N * K, 3));
    let upload = |matrix: &[f32]| {
        stream.clone_htod(&matrix.iter().map(|value| f16::from_f32(*value).to_bits()).collect::<Vec<u16>>())
    };
    let (device_a, device_b, mut c) = (upload(&a)?, upload(&b)?, stream.alloc_zeros::<f32>(M * N)?);
    let (map_a, map_b) = (tensor_map(stream, &device_a)?, tensor_map(stream, &device_b)?);
    // SAFETY: as above; the matrices behind the maps live until the copy below has finished.
    unsafe { stream.launch_builder(&function).arg(&map_a).arg(&map_b).arg(&mut c).launch(one_block(128)) }?;
    expected::compare(&stream.clone_dtoh(&c)?, &expected::product(&a, &b))?;
    Ok(format!("all {} elements match", M * N))
}

fn run(folder: &Path) -> Result<()> {
    // SAFETY: this only tries to load the driver's library. Without the test, cudarc would panic.
    if !unsafe { sys::is_culib_present() } {
        return Err("NVIDIA's driver is not installed, so no kernel can run here".into());
    }
    let context = CudaContext::new(0)?;
    let (stream, capability) = (context.default_stream(), context.compute_capability()?);
    println!("warp_reduce: {}", warp_reduce(&stream, folder).map_err(|error| format!("warp_reduce: {error}"))?);
    if capability != (9, 0) {
        return Err(format!("wgmma_gemm needs sm_90, and this GPU is sm_{}{}", capability.0, capability.1).into());
    }
    println!("wgmma_gemm: {}", wgmma_gemm(&stream, folder).map_err(|error| format!("wgmma_gemm: {error}"))?);
    Ok(())
}

fn main() -> ExitCode {
    let Some(folder) = env::args_os().nth(1) else {
        eprintln!("usage: nvvm-host FOLDER, after `nvvm-examples kernels FOLDER`");
        return ExitCode::from(2);
    };
    run(folder.as_ref())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
