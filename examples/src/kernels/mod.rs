//! Whole kernels. Each file has its `TARGET`, its `Params`, and `define`, which adds the kernel to a module.

pub mod attention;
pub mod blackwell_gemm;
pub mod hopper_gemm;
mod ring;
pub mod rms_gemv;
pub mod tcgen05_gemm;
mod tiles;
pub mod warp_reduce;
pub mod wgmma_gemm;

use nvvm_ops::{Context, GpuModule, Result};

/// Builds a kernel's module.
pub type Build = for<'c> fn(&'c Context) -> Result<GpuModule<'c>>;

macro_rules! modules {
    ($($name:ident),*) => {
        [$((stringify!($name), |context| {
            let module = GpuModule::new(context, &nvvm_ops::registry(), $name::TARGET.parse()?)?;
            $name::define(&module)?;
            Ok(module)
        })),*]
    };
}

/// Each kernel under its name in PTX, from the smallest to the largest.
pub const KERNELS: [(&str, Build); 7] =
    modules!(warp_reduce, rms_gemv, wgmma_gemm, tcgen05_gemm, blackwell_gemm, hopper_gemm, attention);
