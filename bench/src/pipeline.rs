//! A module to PTX: our pipeline beside the stock one in this process, and isolated beside in this process.

use crate::{
    measure::{Goal, Result, median, rounds, row},
    protection::{as_written, body},
};
use nvvm_examples::kernels::KERNELS;
use nvvm_model::pipeline::{LOWERING_PASSES, target_attribute};
use nvvm_ops::{
    CompileOptions, Isolation,
    melior::{ir::Module, pass::PassManager, utility},
};
use std::{hint::black_box, time::Instant};

const ROUNDS: usize = 21;

/// The smallest example and the largest.
const MEASURED: [&str; 2] = [KERNELS[0].0, KERNELS[KERNELS.len() - 1].0];

fn microseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64() * 1e6)
}

pub fn run() -> Result<()> {
    // A fork would have to copy the page tables of all this.
    let heap = black_box(vec![1_u8; 2 << 30]);
    let context = nvvm_ops::context();
    utility::register_all_llvm_translations(&context);
    utility::register_all_passes();
    for (name, build) in KERNELS.into_iter().filter(|(name, _)| MEASURED.contains(name)) {
        let module = build(&context)?;
        let target = as_written(&module.compile_to_ptx()?, module.builder().target())?;
        let text = format!("gpu.module @m [{}] {{\n{}}}", target_attribute(target), body(module.module()));
        let stock = || {
            let mut copy = Module::parse(&context, &text).ok_or("the kernel does not parse")?;
            microseconds(|| {
                let manager = PassManager::new(&context);
                let passes =
                    format!("builtin.module({},gpu-module-to-binary{{format=isa}})", LOWERING_PASSES.join(","));
                utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &passes)?;
                Ok(manager.run(&mut copy)?)
            })
        };
        let ours = |isolation: Isolation| {
            microseconds(|| Ok(module.compile_with(&CompileOptions::new().isolation(isolation).line_info(false))?))
        };
        let times =
            rounds(ROUNDS, [&mut || ours(Isolation::InProcess), &mut || stock(), &mut || ours(Isolation::Isolated)])?;
        let here = median(&times, |[here, stock, _]| [*here, *stock]);
        row(&format!("`{name}` to PTX in this process"), "the stock pipeline", here, "µs", Goal::AtMostTimes(1.0));
        let isolated = median(&times, |[here, _, isolated]| [*isolated, *here]);
        row("The same, isolated, with a 2 GB heap", "in this process", isolated, "µs", Goal::AtMostMore(5000.0));
    }
    black_box(heap);
    Ok(())
}
