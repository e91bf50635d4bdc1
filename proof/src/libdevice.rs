//! What a stock pipeline needs for the `math` dialect, which becomes calls to NVIDIA's libdevice.

use crate::process::{installed, tool_error};
use nvvm_model::{Result, pipeline::LIBDEVICE_PREFIX};
use std::{env, path::PathBuf};

/// It works only inside a `gpu.module`.
pub const MATH_PASS: &str = "convert-gpu-to-nvvm";

/// Whether kernels call into libdevice once they are lowered.
pub fn is_needed(kernels: &str) -> bool {
    ["= math.", "= \"math."].iter().any(|op| kernels.contains(op)) || kernels.contains(LIBDEVICE_PREFIX)
}

/// The declaration that a line of a kernel needs, if it calls into libdevice.
pub fn declaration(line: &str) -> Option<String> {
    let rest = line.split_once('@').map(|(_, rest)| rest).filter(|rest| rest.starts_with(LIBDEVICE_PREFIX))?;
    let name = rest.split([',', '(']).next()?;
    Some(format!("llvm.func @{name}{}\n", rest.rsplit_once(" : ")?.1))
}

pub fn find() -> Result<PathBuf> {
    const FILE: &str = "nvvm/libdevice/libdevice.10.bc";
    let in_toolkit = || Some(PathBuf::from(env::var_os("CUDA_HOME")?).join(FILE));
    let found = env::var_os("NVVM_LIBDEVICE").map(PathBuf::from).or_else(|| installed(FILE)).or_else(in_toolkit);
    found.filter(|file| file.is_file()).ok_or_else(|| {
        tool_error("cannot find libdevice, which the math ops call".into())
            .with_help("set NVVM_LIBDEVICE to libdevice.10.bc, or CUDA_HOME to a CUDA toolkit")
    })
}
