//! Proves definitions in both directions: what they accept compiles, and what they refuse does not.

use crate::{
    Depth, Pipeline, Progress, Report, Stage, Test, Tools, Tried, Workload, advice, neighbours,
    run::{Run, Trial},
    run_tests, targets,
};
use nvvm_model::{
    op::{OpInfo, Variant},
    support::parallel,
};
use std::collections::HashSet;

pub fn verify(tools: &Tools, ops: &[&'static OpInfo], depth: Depth) -> Report {
    verify_workloads(tools, parallel(ops, |op| Workload::new(op, depth)), depth, &|_| {})
}

/// Like [`verify`], for a caller that has chosen the variants already, and wants to hear how far each stage is.
pub fn verify_workloads(
    tools: &Tools,
    workloads: Vec<Workload>,
    depth: Depth,
    progress: &(dyn Fn(Progress) + Sync),
) -> Report {
    let mut run = Run::new(tools, progress);
    let (mut accepted, mut covers, mut tested) = (Vec::new(), Vec::new(), Vec::new());
    for workload in workloads {
        run.report.ops.insert(workload.op.name, Tried { thinned: workload.thinned, ..Tried::default() });
        accepted.extend(workload.accepted);
        tested.extend(workload.tested);
        covers.extend(workload.cover);
    }

    let trials: Vec<Trial> = accepted.into_iter().filter_map(|variant| run.on_lowest_target(variant, depth)).collect();
    run.expect_success(Stage::Variants, &trials);
    // An op that does not compile would fail every later stage too.
    let broken: HashSet<&str> = run.report.faults.iter().map(|fault| fault.op).collect();
    tested.retain(|variant| !broken.contains(variant.op.name));
    covers.retain(|variant| !broken.contains(variant.op.name));
    run.effect_tests(&tested);
    if depth == Depth::All {
        targets::check(&mut run, &covers);
        neighbours::check(&mut run, &covers);
    }
    advice::advise(&mut run);
    run.report
}

impl Run<'_> {
    /// A sample skips the targets that no ptxas at hand knows, so that one ptxas is enough.
    fn on_lowest_target(&mut self, variant: Variant, depth: Depth) -> Option<Trial> {
        let targets = variant.needs().targets(variant.op.platform);
        let assembled = targets.iter().find(|target| depth != Depth::All && self.tools.assembler(**target).is_some());
        let target = assembled.or(targets.first()).copied();
        if target.is_none() {
            self.fault(&variant, "is accepted, but on no target".into());
        }
        Some(Trial { target: target?, variant })
    }

    fn effect_tests(&mut self, variants: &[Variant]) {
        let mut tests = Vec::new();
        for variant in variants {
            match Test::new(variant) {
                Ok(test) => tests.push(test),
                Err(error) => self.fault(variant, error.to_string()),
            }
        }
        // Guards must hold in a stock pipeline, whichever one the other stages use.
        let stock = matches!(self.tools.pipeline, Pipeline::Ours(_)).then(|| self.tools.through(Pipeline::Stock));
        for (stage, tools) in [(Stage::EffectTests, Some(self.tools)), (Stage::StockEffectTests, stock.as_ref())] {
            let Some(tools) = tools else { continue };
            let progress = self.stage(stage, tests.iter().map(|test| &test.variant));
            for (test, complaint) in tests.iter().zip(run_tests(tools, &tests, &progress)) {
                if let Some(complaint) = complaint {
                    let (effects, way) = (test.variant.effects(), &tools.pipeline);
                    self.fault(&test.variant, format!("does not behave as `{effects}` in {way:?}:\n{complaint}"));
                }
            }
        }
    }
}
