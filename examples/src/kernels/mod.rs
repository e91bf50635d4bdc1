//! Three whole kernels.

pub mod tcgen05_gemm;
mod tiles;
pub mod warp_reduce;
pub mod wgmma_gemm;

use nvvm_ops::{GpuModule, Result, melior::Context};

/// Builds a kernel's module.
pub type Build = for<'c> fn(&'c Context) -> Result<GpuModule<'c>>;

/// Each kernel, under its name in PTX.
pub const KERNELS: [(&str, Build); 3] =
    [("warp_reduce", warp_reduce::build), ("wgmma_gemm", wgmma_gemm::build), ("tcgen05_gemm", tcgen05_gemm::build)];
