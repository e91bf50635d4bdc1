//! Launches each kernel on a small problem, and compares its results with the CPU's.

pub mod expected;
mod gemms;
mod others;

pub use gemms::hopper_maps;

use crate::kernels;
use nvvm_ops::{
    GpuModule, Result, Target, compile_kernel,
    launch::{Declaration, Device, Kernel, Outcome, Signature},
};

/// Launches a kernel, and fails if its results differ from the CPU's.
type Check<P> = fn(&Kernel<P>, &Device) -> Result<Outcome>;
type CheckOfPtx = Box<dyn Fn(&str, &Device) -> Result<Outcome> + Send + Sync>;

/// Compiles an example.
pub type Compile = fn() -> Result<Example>;

/// A compiled kernel, with its launch and its right results.
pub struct Example {
    /// What it was compiled for.
    pub target: Target,
    /// What it was compiled to.
    pub ptx: String,
    check: CheckOfPtx,
}

impl Example {
    fn new<P: Signature + 'static>(
        target: &str,
        define: fn(&GpuModule) -> Result<Declaration<P>>,
        check: Check<P>,
    ) -> Result<Self> {
        let kernel = compile_kernel(&nvvm_ops::registry(), &[target], define)?;
        let ptx = kernel.ptx().map(|(_, ptx)| ptx).collect();
        let check = move |ptx: &str, device: &Device| check(&kernel.declaration().with_ptx([ptx.to_string()])?, device);
        Ok(Self { target: target.parse()?, ptx, check: Box::new(check) })
    }

    /// Runs the launch with this PTX: its own, or an edited copy.
    ///
    /// The error's kind is `Kernel` for a finding of the simulator's, `Custom` for a result that differs from the
    /// CPU's, and `Target` for a GPU that cannot run the PTX.
    pub fn check(&self, ptx: &str, device: &Device) -> Result<Outcome> {
        (self.check)(ptx, device)
    }
}

macro_rules! examples {
    ($($file:ident::$name:ident),*) => {
        [$((stringify!($name), || Example::new(kernels::$name::TARGET, kernels::$name::define, $file::$name))),*]
    };
}

/// Each kernel, under its name in PTX.
pub const EXAMPLES: [(&str, Compile); kernels::KERNELS.len()] = examples!(
    others::warp_reduce,
    others::rms_gemv,
    gemms::wgmma_gemm,
    gemms::tcgen05_gemm,
    gemms::blackwell_gemm,
    gemms::hopper_gemm,
    others::attention
);
