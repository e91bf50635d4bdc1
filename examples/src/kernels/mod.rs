//! Whole kernels, from the smallest to the largest.

pub mod attention;
pub mod hopper_gemm;
pub mod tcgen05_gemm;
mod tiles;
pub mod warp_reduce;
pub mod wgmma_gemm;

use nvvm_ops::{Context, GpuModule, Result};

/// Builds a kernel's module.
pub type Build = for<'c> fn(&'c Context) -> Result<GpuModule<'c>>;

/// Each kernel, under its name in PTX.
pub const KERNELS: [(&str, Build); 5] = [
    ("warp_reduce", warp_reduce::build),
    ("wgmma_gemm", wgmma_gemm::build),
    ("tcgen05_gemm", tcgen05_gemm::build),
    ("hopper_gemm", hopper_gemm::build),
    ("attention", attention::build),
];
