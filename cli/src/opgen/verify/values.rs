//! `verify --values` and `verify --gpu`: runs what ops compile to.

use crate::{
    console::{self, Failure, Outcome},
    project,
};
use nvvm_launch::{Gpu, Launch};
use nvvm_model::{OpInfo, Registry, Target, support::counted};
use nvvm_opdefs::Definitions;
use nvvm_proof::{
    Tools,
    values::{Against, compare},
};

#[derive(clap::Args)]
pub struct ValueOptions {
    /// Runs each op's PTX in the simulator on edge and random inputs, and compares the results with the op's `does`
    #[arg(long, conflicts_with_all = ["programs", "all", "mutants", "shard"])]
    pub values: bool,
    /// Runs it on this machine's GPU too, and compares the simulator with that
    #[arg(long, conflicts_with_all = ["programs", "all", "mutants", "shard", "values"])]
    pub gpu: bool,
}

/// The target that has every instruction of this GPU.
fn fullest_target(registry: &Registry, sm: u16) -> nvvm_model::Result<Target> {
    let platform = registry.platform()?;
    let known = |suffix: &str| Ok(platform.gpu(format!("sm_{sm}{suffix}").parse()?)?.target);
    known("a").or_else(|_: nvvm_model::Error| known(""))
}

pub fn run(
    options: &ValueOptions,
    tools: &Tools,
    definitions: &Definitions,
    ops: &[&'static OpInfo],
    seed: u64,
) -> Outcome {
    let registry = project::instructions(definitions)?;
    let values = if options.gpu {
        let gpu = Gpu::open(0)?;
        let run = |ptx: &str, kernel: &str, launch: &mut Launch| gpu.run(ptx, kernel, launch);
        compare(tools, &registry, ops, Against::Device(fullest_target(&registry, gpu.sm())?, &run), seed)
    } else {
        compare(tools, &registry, ops, Against::Definition, seed)
    };
    values.differences.iter().for_each(console::error);
    let (compared, left_out) = (counted(ops.len() - values.left_out.len(), "op"), values.left_out.len());
    console::print(format_args!(
        "{compared} compared in {}, and {left_out} left out: {}\n",
        counted(values.compared, "variant"),
        counted(values.differences.len(), "difference")
    ))?;
    if values.differences.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
