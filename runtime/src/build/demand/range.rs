//! Holds the `range` of a register against what the kernel says of its launch.

use super::fault::Fault;
use crate::{
    build::launch,
    ffi::mlir::{self, Op},
};
use nvvm_model::op::Meaning;

const WARP: i64 = 32;

/// That a register always lies in `first..=last`.
#[derive(Clone, Copy, PartialEq)]
pub struct Promise {
    pub meaning: Meaning,
    pub argument: Option<i64>,
    pub first: i64,
    pub last: i64,
}

impl Promise {
    /// How many a launch attribute says there are, along the axis or else in all.
    fn extent(self, function: Option<Op>, attribute: &str) -> Option<i64> {
        let extents = mlir::numbers(mlir::attribute(function?, attribute)?);
        let along = |axis: i64| usize::try_from(axis).ok().and_then(|axis| extents.get(axis).copied()).unwrap_or(1);
        Some(self.argument.map_or_else(|| extents.iter().copied().fold(1, i64::saturating_mul), along))
            .filter(|extent| *extent > 0)
    }

    pub fn fault(self, function: Option<Op>) -> Option<Fault> {
        let (threads, blocks) = (self.extent(function, launch::THREADS), self.extent(function, launch::CLUSTER));
        let indices = |count: Option<i64>| (0, count.unwrap_or(1) - 1);
        // The least and the greatest value that some thread surely reads.
        let (least, greatest) = match (self.meaning, threads, blocks) {
            (Meaning::Thread, ..) => indices(threads),
            (Meaning::Lane, ..) => indices(threads.map(|threads| threads.min(WARP))),
            (Meaning::ClusterBlock, ..) => indices(blocks),
            (Meaning::Threads, Some(count), _) | (Meaning::ClusterBlocks, _, Some(count)) => (count, count),
            (Meaning::Reaches, ..) => (self.argument?, self.argument?),
            _ => return self.count_fault(function),
        };
        (least < self.first || self.last < greatest).then(|| {
            let help = format!("give a range that includes {least}..{}, or leave `range` out", greatest + 1);
            self.refused(&format!("is {} in some thread", if least < self.first { least } else { greatest }), help)
        })
    }

    /// For a count that the launch chooses.
    fn count_fault(self, function: Option<Op>) -> Option<Fault> {
        let limit = Self { argument: None, ..self }.extent(function, launch::MAX_THREADS);
        let most = limit.unwrap_or(launch::MOST_THREADS);
        let help = "give a range that includes the launch's size, or leave `range` out";
        (self.last < 1 || most < self.first).then(|| self.refused("lies outside it in every launch", help.into()))
    }

    fn refused(self, why: &str, help: String) -> Fault {
        (format!("= {}..{}: the register {why}", self.first, self.last + 1), help)
    }
}
