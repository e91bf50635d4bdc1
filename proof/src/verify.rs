//! Proves definitions in both directions: what they accept compiles, and what they refuse does not.

use crate::{
    Pipeline, Report, Test, Tools, neighbours,
    run::{Run, Trial},
    run_tests,
    selection::{Grid, covering},
    targets,
};
use nvvm_model::op::{Expr, OpInfo, Regs, Search, Value, Variant, test_classes};
use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

/// An op with more variants is tried on every triple of its fields' values, not on every variant.
const MOST_TRIED_IN_FULL: usize = 10_000;

/// How much to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// The generated tests, each value of each field once, and so many more variants of each op.
    Sample { seed: u64, extra: usize },
    /// Every variant (of a huge op, every triple of values), every target, and the refused neighbours.
    All,
}

/// Copies of a variant with a constant at each end of an operand's range.
fn with_constants(variant: &Variant) -> Vec<Variant> {
    let mut copies = Vec::new();
    for (index, (field, value)) in variant.fields().enumerate().filter(|(_, (field, _))| field.domain != Expr::Absent) {
        let Value::Regs(regs) = value else { continue };
        if regs.types[0].lanes() > 1 {
            continue;
        }
        let samples = variant.eval(&field.domain).samples();
        for end in [samples.first(), samples.last()].into_iter().flatten() {
            let mut copy = variant.clone();
            copy.values[index] = Value::Regs(Regs { constant: end.int(), ..regs.clone() });
            copies.push(copy);
        }
    }
    copies
}

/// Verifies ops. `progress` hears a stage's name, how many of its cases are done, and how many it has.
pub fn verify(
    tools: &Tools,
    ops: &[&'static OpInfo],
    depth: Depth,
    progress: &(dyn Fn(&str, usize, usize) + Sync),
) -> Report {
    let mut run = Run::new(tools, progress);
    let (mut accepted, mut covers, mut tested) = (Vec::new(), Vec::new(), Vec::new());
    for &op in ops {
        let mut all = Search::new(op).all();
        let grid = (all.len() > MOST_TRIED_IN_FULL).then(|| Grid::new(&all));
        let cover = grid.as_ref().map_or_else(|| covering(&all), |grid| grid.covering(1));
        if let (Some(grid), Depth::All) = (grid, depth) {
            let triples = grid.covering(3);
            run.report.thinned.push((op.name, triples.len(), all.len()));
            all = triples;
        }
        accepted.extend(cover.iter().flat_map(with_constants));
        let classes = test_classes(op);
        if let Depth::Sample { seed, extra } = depth {
            all.sort_by_cached_key(|variant| {
                let mut hasher = DefaultHasher::new();
                (seed, variant.to_string()).hash(&mut hasher);
                hasher.finish()
            });
            all.truncate(extra);
            all.retain(|variant| !cover.iter().any(|known| known.values == variant.values));
            accepted.extend(cover.iter().cloned());
        } else {
            tested.extend(
                cover.iter().filter(|variant| !classes.iter().any(|known| known.values == variant.values)).cloned(),
            );
        }
        accepted.extend(all);
        tested.extend(classes);
        covers.extend(cover);
    }

    let trials: Vec<Trial> = accepted.into_iter().filter_map(|variant| run.on_lowest_target(variant, depth)).collect();
    run.expect_success("variants", &trials);
    // An op that does not compile would fail every later stage too.
    let broken: HashSet<&str> = run.report.faults.iter().map(|fault| fault.op).collect();
    tested.retain(|variant| !broken.contains(variant.op.name));
    covers.retain(|variant| !broken.contains(variant.op.name));
    run.effect_tests(&tested);
    if depth == Depth::All {
        targets::check(&mut run, &covers);
        neighbours::check(&mut run, &covers);
    }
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
        for (stage, tools) in [("effect tests", Some(self.tools)), ("stock effect tests", stock.as_ref())] {
            let Some(tools) = tools else { continue };
            let progress = self.stage(stage, tests.len());
            for (test, complaint) in tests.iter().zip(run_tests(tools, &tests, &progress)) {
                if let Some(complaint) = complaint {
                    let (effects, way) = (test.variant.effects(), &tools.pipeline);
                    self.fault(&test.variant, format!("does not behave as `{effects}` in {way:?}:\n{complaint}"));
                }
            }
        }
    }
}
