//! What a run of `verify` tells its caller: its stages, its progress and its outcome.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Variants,
    EffectTests,
    /// Only where the other stages use our pipeline.
    StockEffectTests,
    AllowedTargets,
    RefusedTargets,
    RefusedNeighbours,
}

/// A number for each stage, in their order.
pub type ByStage = [usize; Stage::ALL.len()];

impl Stage {
    pub const ALL: [Self; 6] = [
        Self::Variants,
        Self::EffectTests,
        Self::StockEffectTests,
        Self::AllowedTargets,
        Self::RefusedTargets,
        Self::RefusedNeighbours,
    ];
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Variants => "variants",
            Self::EffectTests => "effect tests",
            Self::StockEffectTests => "stock effect tests",
            Self::AllowedTargets => "allowed targets",
            Self::RefusedTargets => "refused targets",
            Self::RefusedNeighbours => "refused neighbours",
        })
    }
}

/// How many of a stage's cases are done.
#[derive(Clone, Copy)]
pub struct Progress {
    pub stage: Stage,
    pub done: usize,
    pub total: usize,
}

#[derive(Debug)]
pub struct Fault {
    pub op: &'static str,
    pub message: String,
}

/// What was tried of one op.
#[derive(Clone, Debug, Default)]
pub struct Tried {
    pub cases: ByStage,
    /// The targets that no ptxas at hand knows, so that only LLVM judged them.
    pub unassembled: BTreeSet<String>,
    /// If it was tried on every triple of its fields' values: how many variants that took, of how many.
    pub thinned: Option<(usize, usize)>,
}

#[derive(Debug, Default)]
pub struct Report {
    pub ops: BTreeMap<&'static str, Tried>,
    pub faults: Vec<Fault>,
}

impl Report {
    pub fn cases(&self, stage: Stage) -> usize {
        self.ops.values().map(|tried| tried.cases[stage as usize]).sum()
    }

    pub fn unassembled(&self) -> BTreeSet<&str> {
        self.ops.values().flat_map(|tried| &tried.unassembled).map(String::as_str).collect()
    }
}
