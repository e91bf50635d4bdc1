//! What a stock pipeline needs for the `math` dialect, which becomes calls to NVIDIA's libdevice.

use crate::process::tool_error;
use nvvm_model::{Result, pipeline::LIBDEVICE_PREFIX};
use std::path::PathBuf;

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
    nvvm_toolkit::libdevice().filter(|file| file.is_file()).ok_or_else(|| {
        tool_error("cannot find libdevice, which the math ops call".into()).with_help(nvvm_toolkit::LIBDEVICE_HELP)
    })
}
