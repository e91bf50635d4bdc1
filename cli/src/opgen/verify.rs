//! `verify`: runs ops through the real tools.

mod compiler;
mod meter;
mod programs;
mod shard;
mod values;

use crate::{
    cache::Cache,
    console::{self, Failure, Outcome},
    project,
};
use compiler::Compiler;
use meter::Meter;
use nvvm_model::{
    OpInfo,
    support::{comma_list, counted, parallel},
};
use nvvm_opdefs::Definitions;
use nvvm_proof::{Assembler, ByStage, Depth, Pipeline, Report, Tools, Tried, Workload};
use shard::Shard;
use std::{collections::HashSet, path::PathBuf};

const SAMPLED_VARIANTS: usize = 8;

/// Ops are proved in rounds of about this cost, a minute or two, so that a run that is stopped keeps most of its
/// work. Smaller rounds would start the tools more often.
const ROUND_COST: usize = 60_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// The ops to verify; all of them if none is named
    ops: Vec<String>,
    /// Covers every variant (past 50,000, every triple of field values), every target and the refused neighbours, not a sample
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
    /// Verifies only the Kth of N parts of the ops, which cost about the same
    #[arg(long, value_name = "K/N", conflicts_with = "programs")]
    shard: Option<Shard>,
    /// Runs everything, and neither reads nor writes what has been proved before
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    random: programs::RandomOptions,
    #[command(flatten)]
    running: values::ValueOptions,
    /// Chooses the sample, the programs or the inputs
    #[arg(long, default_value_t = 0, conflicts_with = "all")]
    seed: u64,
    /// The definitions: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Vec<PathBuf>,
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.defs)?;
    let named = options.ops.iter().map(|name| Ok(project::find_op(&definitions, name)?.info));
    let mut ops = if options.ops.is_empty() { definitions.infos() } else { named.collect::<Outcome<_>>()? };
    // A program of values draws on no definition, so it has no place in a run that chooses some.
    let wants_values = options.random.wants_values(options.ops.is_empty() && options.defs.is_empty());
    let assemblers = if options.random.programs.is_some() && !wants_values {
        Ok(Vec::new())
    } else if options.ptxas.is_empty() {
        Assembler::find_all()
    } else {
        options.ptxas.iter().map(|path| Assembler::at(path)).collect()
    };
    let tools = Tools::with_assemblers(assemblers?)?;
    if let Some(count) = options.random.programs {
        let (known, registry, seed) = (&definitions.infos(), project::instructions(&definitions)?, options.seed);
        let subject =
            programs::Subject { chosen: &ops, known, registry, definitions: &options.defs, seed, wants_values };
        return programs::run(&options.random, count, subject, &tools);
    }
    let compiler =
        if options.stock { Compiler::stock(tools) } else { Compiler::ours(tools, &definitions, &options.defs) };
    if options.running.values || options.running.gpu {
        return values::run(&options.running, &compiler.tools, &definitions, &ops, options.seed);
    }
    let depth = if options.all { Depth::All } else { Depth::Sample { seed: options.seed, extra: SAMPLED_VARIANTS } };
    let mut names = HashSet::new();
    ops.retain(|op| names.insert(op.name));
    if let Some(shard) = options.shard {
        let costs = parallel(&ops, |&op| (op, Workload::new(op, depth).costs().iter().sum::<usize>()));
        ops = shard.take(costs, |(_, cost)| *cost).into_iter().map(|(op, _)| op).collect();
    }
    let cache = Cache::open().filter(|_| !options.no_cache);
    let report = prove(&compiler, &definitions, &ops, depth, cache.as_ref())?;

    if options.mutants && report.faults.is_empty() {
        let (count, survivors) = nvvm_proof::surviving_mutants(&compiler.tools.through(Pipeline::Stock), &ops)?;
        for survivor in &survivors {
            console::print(format_args!("unnoticed: {} {}\n", survivor.variant, survivor.mutation))?;
        }
        console::print(format_args!("{}, {} unnoticed\n", counted(count, "mutant"), survivors.len()))?;
    }
    if !report.unassembled().is_empty() {
        console::print(format_args!("not checked by any ptxas: {}\n", comma_list(report.unassembled())))?;
    }
    for (op, (tried, all)) in report.ops.iter().filter_map(|(op, tried)| Some((op, tried.thinned?))) {
        let all = counted(all, "variant");
        console::print(format_args!("{op}: tried every triple of field values, in {tried} of its {all}\n"))?;
    }
    let counts = comma_list(depth.stages(compiler.is_ours()).map(|stage| format!("{} {stage}", report.cases(stage))));
    console::print(format_args!(
        "{}, {counts}: {}\n",
        counted(ops.len(), "op"),
        counted(report.faults.len(), "fault")
    ))?;
    if report.faults.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// Verifies the ops that the cache has no proof of, and shows each fault. The report covers all the ops.
fn prove(
    compiler: &Compiler,
    definitions: &Definitions,
    ops: &[&'static OpInfo],
    depth: Depth,
    cache: Option<&Cache>,
) -> Outcome<Report> {
    let keys = if cache.is_some() { compiler.keys(definitions, ops, depth)? } else { vec![0; ops.len()] };
    let (mut report, mut open) = (Report::default(), Vec::new());
    for (&op, key) in ops.iter().zip(keys) {
        match cache.and_then(|cache| cache.get(key)) {
            Some((cases, unassembled, thinned)) => {
                drop(report.ops.insert(op.name, Tried { cases, unassembled, thinned }))
            }
            None => open.push((op, key)),
        }
    }
    if !report.ops.is_empty() {
        let (known, left) = (counted(report.ops.len(), "op"), open.len());
        console::note(format_args!("{known} proved before, {left} to verify; `--no-cache` runs everything"));
    }

    let planned = parallel(&open, |&(op, key)| {
        let workload = Workload::new(op, depth);
        let (all, mut costs) = (workload.costs(), ByStage::default());
        depth.stages(compiler.is_ours()).for_each(|stage| costs[stage as usize] = all[stage as usize]);
        (workload, costs, key)
    });
    let mut meter = Meter::new(planned.iter().flat_map(|(_, costs, _)| costs).sum());
    let mut planned = planned.into_iter().peekable();
    while planned.peek().is_some() {
        let (mut workloads, mut keys, mut costs) = (Vec::new(), Vec::new(), ByStage::default());
        while let Some((workload, own, key)) = planned.next_if(|_| costs.iter().sum::<usize>() < ROUND_COST) {
            costs.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
            keys.push((workload.op.name, key));
            workloads.push(workload);
        }
        meter.start_round(costs);
        let round = nvvm_proof::verify_workloads(&compiler.tools, workloads, depth, &|progress| meter.show(progress));
        round.faults.iter().for_each(|fault| console::error(&fault.message));
        keys.retain(|(op, _)| round.faults.iter().all(|fault| fault.op != *op));
        for (cache, (op, key)) in cache.iter().flat_map(|cache| keys.iter().map(move |key| (cache, key))) {
            let Tried { cases, unassembled, thinned } = &round.ops[op];
            cache.put(*key, &(cases, unassembled, thinned));
        }
        report.ops.extend(round.ops);
        report.faults.extend(round.faults);
    }
    cache.inspect(|cache| cache.tidy());
    Ok(report)
}
