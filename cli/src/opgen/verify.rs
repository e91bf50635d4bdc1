//! `verify`: runs ops through the real tools.

mod programs;

use crate::{
    console::{self, Failure, Outcome},
    project,
};
use nvvm_model::support::{comma_list, counted};
use nvvm_opdefs::Definitions;
use nvvm_proof::{Assembler, Depth, Pipeline, Tools};
use std::{
    env,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
const SAMPLED_VARIANTS: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    /// The ops to verify; all of them if none is named
    ops: Vec<String>,
    /// Covers every variant (past 10,000, every triple of field values), every target and the refused neighbours, not a sample
    #[arg(long)]
    all: bool,
    /// Also declares each op wrongly, and lists the mistakes that no tool notices
    #[arg(long)]
    mutants: bool,
    /// The ptxas to use; repeat it to add an older one for the targets that the first lacks
    #[arg(long, value_name = "PATH")]
    ptxas: Vec<PathBuf>,
    /// Compiles with stock `mlir-opt` alone, and not with `nvvm-opt` too
    #[arg(long, conflicts_with = "programs")]
    stock: bool,
    #[command(flatten)]
    random: programs::RandomOptions,
    /// Chooses the sample, or the programs
    #[arg(long, default_value_t = 0, conflicts_with = "all")]
    seed: u64,
    /// The definitions: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Vec<PathBuf>,
}

/// Our pipeline, through the `nvvm-opt` beside this program or on the path. With none that works, the stock one.
fn our_pipeline(definitions: &Definitions, paths: &[PathBuf]) -> Pipeline {
    let beside = env::current_exe().ok().map(|own| own.with_file_name("nvvm-opt")).filter(|file| file.is_file());
    let in_checkout = project::checkout().filter(|_| paths.is_empty()).map(|root| root.join(project::DEFINITIONS));
    let paths: Vec<PathBuf> = paths.iter().cloned().chain(in_checkout).collect();
    let ours = Pipeline::program(beside.unwrap_or("nvvm-opt".into()), &paths, None);
    let target = definitions.ops.first().and_then(|op| op.info.platform.usable().next()).map(|gpu| gpu.target);
    let (Pipeline::Ours(compile), Some(target)) = (&ours, target) else { return ours };
    let Err(error) = compile(target, "llvm.func @empty()") else { return ours };
    let reason = error.message().lines().next().unwrap_or_default();
    console::note(format_args!("note: verifying in the stock pipeline alone: {reason}"));
    console::note("  = help: build `nvvm-opt` with `--features mlir` to verify ours too");
    Pipeline::Stock
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.defs)?;
    let named = options.ops.iter().map(|name| Ok(project::find_op(&definitions, name)?.info));
    let ops = if options.ops.is_empty() { definitions.infos() } else { named.collect::<Outcome<_>>()? };
    let assemblers = if options.random.programs.is_some() {
        Ok(Vec::new())
    } else if options.ptxas.is_empty() {
        Assembler::find_all()
    } else {
        options.ptxas.iter().map(|path| Assembler::at(path)).collect()
    };
    let tools = Tools::with_assemblers(assemblers?)?;
    if let Some(count) = options.random.programs {
        let known = definitions.infos();
        let subject = programs::Subject { chosen: &ops, known: &known, definitions: &options.defs, seed: options.seed };
        return programs::run(&options.random, count, subject, &tools);
    }
    let tools = if options.stock { tools } else { tools.through(our_pipeline(&definitions, &options.defs)) };

    let start = Instant::now();
    let last_shown = Mutex::new(start);
    let progress = |stage: &str, done: usize, total: usize| {
        if let Ok(mut last) = last_shown.lock()
            && (done == total || last.elapsed() >= PROGRESS_INTERVAL)
        {
            *last = Instant::now();
            console::note(format_args!("[{:>4} s] {stage}: {done} of {total}", start.elapsed().as_secs()));
        }
    };
    let depth = if options.all { Depth::All } else { Depth::Sample { seed: options.seed, extra: SAMPLED_VARIANTS } };
    let report = nvvm_proof::verify(&tools, &ops, depth, &progress);
    report.faults.iter().for_each(|fault| console::error(&fault.message));

    if options.mutants && report.faults.is_empty() {
        let (count, survivors) = nvvm_proof::surviving_mutants(&tools.through(Pipeline::Stock), &ops)?;
        for survivor in &survivors {
            console::print(format_args!("unnoticed: {} {}\n", survivor.variant, survivor.mutation))?;
        }
        console::print(format_args!("{}, {} unnoticed\n", counted(count, "mutant"), survivors.len()))?;
    }
    if !report.unassembled.is_empty() {
        console::print(format_args!("not checked by any ptxas: {}\n", comma_list(&report.unassembled)))?;
    }
    for (op, tried, all) in &report.thinned {
        let all = counted(*all, "variant");
        console::print(format_args!("{op}: tried every triple of field values, in {tried} of its {all}\n"))?;
    }
    let counts = comma_list(report.counts.iter().map(|(stage, count)| format!("{count} {stage}")));
    console::print(format_args!(
        "{}, {counts}: {}\n",
        counted(ops.len(), "op"),
        counted(report.faults.len(), "fault")
    ))?;
    if report.faults.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
