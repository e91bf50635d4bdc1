//! Chooses the variants of an op that `verify` tries, and says what that will cost.

use crate::{
    ByStage, Stage,
    run::ir_bytes,
    selection::{Grid, covering},
};
use nvvm_model::{
    op::{Expr, OpInfo, Regs, Search, Value, Variant, test_classes},
    support::digest,
};

/// An op with more variants is tried on every triple of its fields' values, not on every variant.
const MOST_TRIED_IN_FULL: usize = 50_000;

/// For an op with more variants, the later stages take each value and each target rule once, not each pair of them.
const MOST_COVERED_BY_RULE: usize = 10_000;

/// What an effect test, a refused target and one variant's refused neighbours cost, beside compiling that variant.
const TEST_COST: f64 = 12.0;
const REFUSED_TARGET_COST: f64 = 0.05;
const NEIGHBOURS_COST: f64 = 10.0;

/// How much to try.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Depth {
    /// The generated tests, each value of each field once, and so many more variants of each op.
    Sample { seed: u64, extra: usize },
    /// Every variant (of a huge op, every triple of values), every target, and the refused neighbours.
    All,
}

impl Depth {
    pub fn stages(self, has_our_pipeline: bool) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(move |stage| match stage {
            Stage::Variants | Stage::EffectTests => true,
            Stage::StockEffectTests => has_our_pipeline,
            _ => self == Self::All,
        })
    }
}

/// The variants of one op that each stage takes.
pub struct Workload {
    pub op: &'static OpInfo,
    /// For the first stage.
    pub(super) accepted: Vec<Variant>,
    /// For the effect tests.
    pub(super) tested: Vec<Variant>,
    /// For the targets and the neighbours. Empty in a sample.
    pub(super) cover: Vec<Variant>,
    pub(super) thinned: Option<(usize, usize)>,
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

impl Workload {
    pub fn new(op: &'static OpInfo, depth: Depth) -> Self {
        let mut all = Search::new(op).all();
        let grid = (all.len() > MOST_COVERED_BY_RULE).then(|| Grid::new(&all));
        let mut cover = grid.as_ref().map_or_else(|| covering(&all), |grid| grid.covering(1));
        let (mut accepted, mut thinned): (Vec<Variant>, _) = (cover.iter().flat_map(with_constants).collect(), None);
        if let Some(grid) = grid.filter(|_| depth == Depth::All && all.len() > MOST_TRIED_IN_FULL) {
            let triples = grid.covering(3);
            thinned = Some((triples.len(), all.len()));
            all = triples;
        }
        let is_among = |variant: &Variant, known: &[Variant]| known.iter().any(|known| known.values == variant.values);
        let mut tested = test_classes(op);
        if let Depth::Sample { seed, extra } = depth {
            all.sort_by_cached_key(|variant| digest((seed, variant.to_string())));
            all.truncate(extra);
            all.retain(|variant| !is_among(variant, &cover));
            accepted.append(&mut cover);
        } else {
            let others: Vec<Variant> = cover.iter().filter(|variant| !is_among(variant, &tested)).cloned().collect();
            tested.splice(..0, others);
        }
        accepted.extend(all);
        Self { op, accepted, tested, cover, thinned }
    }

    /// A guess at the time of each stage, in no unit. It depends on the definition alone, so all machines agree on it.
    pub fn costs(&self) -> ByStage {
        let platform = self.op.platform;
        let of = |variants: &[Variant], each: &dyn Fn(&Variant) -> f64| {
            variants.iter().map(|variant| (ir_bytes(variant) as f64 * each(variant)) as usize).sum()
        };
        Stage::ALL.map(|stage| match stage {
            Stage::Variants => of(&self.accepted, &|_| 1.0),
            Stage::EffectTests | Stage::StockEffectTests => of(&self.tested, &|_| TEST_COST),
            Stage::AllowedTargets => of(&self.cover, &|variant| variant.needs().targets(platform).len() as f64),
            Stage::RefusedTargets => of(&self.cover, &|_| REFUSED_TARGET_COST * platform.gpus.len() as f64),
            Stage::RefusedNeighbours => of(&self.cover, &|_| NEIGHBOURS_COST),
        })
    }
}
