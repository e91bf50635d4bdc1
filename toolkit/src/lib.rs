//! Finds NVIDIA's tools, and runs outside programs. The compiler and its proof share it, so they use the same tools.
//!
//! This crate serves `nvvm-ops` and `nvvm-opgen`. It has no stable interface of its own.
#![forbid(unsafe_code)]

mod process;
mod search;

pub use process::{killed, run};
pub use search::{LIBDEVICE_HELP, PTXAS_HELP, assemblers, installed, libdevice};
