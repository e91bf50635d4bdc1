//! Loads the PTX that `nvvm-examples kernels` wrote, runs the kernels, and compares their results with the CPU's.
//! It needs NVIDIA's driver and cuBLAS when it runs, and nothing of MLIR.

mod attention;
mod expected;
mod gemm;
mod gpu;
mod warp_reduce;

use gpu::{Gpu, Result};
use std::{env, path::Path, process::ExitCode};

type Check = fn(&Gpu) -> Result<String>;

/// Each with whether it needs sm_90. Nothing here runs `tcgen05_gemm`.
const CHECKS: [(&str, bool, Check); 5] = [
    ("warp_reduce", false, warp_reduce::check),
    ("attention", false, attention::check),
    ("wgmma_gemm", true, gemm::check_tile),
    ("hopper_gemm", true, gemm::check),
    ("hopper_gemm beside cuBLAS", true, gemm::race),
];

fn run(folder: &Path) -> Result<()> {
    let gpu = Gpu::new(folder)?;
    let (major, minor) = gpu.stream.context().compute_capability()?;
    for (name, needs_hopper, check) in CHECKS {
        if needs_hopper && (major, minor) != (9, 0) {
            return Err(format!("{name} needs sm_90, and this GPU is sm_{major}{minor}").into());
        }
        println!("{name}: {}", check(&gpu).map_err(|error| format!("{name}: {error}"))?);
    }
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
