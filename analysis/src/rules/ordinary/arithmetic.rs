//! The faults in conversions, shifts and other arithmetic.

use super::{Found, Judge, nodes_at};
use crate::description::{
    Kind, Node, Site,
    ordinary::{Fix, Lane, Ordinary},
};
use nvvm_model::{Resource, pipeline::Workaround};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn faults(judge: &Judge) -> Vec<Found> {
    let (mut guarded, mut in_chains) = (FxHashMap::default(), FxHashMap::default());
    let fault = |&(site, op): &(Site, Ordinary)| {
        let (nodes, index) = nodes_at(judge, site);
        let operand = |position: usize| nodes[index].operands.get(position).map(|operand| &nodes[*operand]);
        let error = |fault, message| Some(Found::error(fault, site, message));
        match op {
            Ordinary::Convert { to: Lane::Int(1), is_signed, .. } => {
                error(Workaround::BitConversions, "this conversion to `i1` gives the opposite value")
                    .map(|found| found.fixed(Fix::Compare { is_signed }))
            }
            Ordinary::Convert { from, to: Lane::BFloat, is_signed: true }
                if from == Lane::Int(1) || is_zero_or_minus_one(nodes, operand(0)?) =>
            {
                error(Workaround::BitConversions, "from sm_90 on, this conversion of -1 gives +1")
                    .map(|found| found.fixed(Fix::SelectMinusOne))
            }
            Ordinary::Convert { from: Lane::Int(25..), to: Lane::BFloat, .. } => {
                error(Workaround::DoubleRounding, "below sm_90, this conversion rounds an integer above 2^24 twice")
                    .map(|found| found.error_if(false))
            }
            Ordinary::LibraryFma(Lane::Half | Lane::BFloat) => {
                error(Workaround::DoubleRounding, "this `fma` is rounded twice").map(|found| found.fixed(Fix::OwnFma))
            }
            Ordinary::Remainder => error(Workaround::InexactRemainder, "this remainder is wrong for a large quotient"),
            Ordinary::Shift { value: Lane::Int(bits @ (16 | 32)), cannot_wrap: true }
                if operand(1)?.kind == Kind::Constant(Some(i64::from(bits) - 1)) =>
            {
                error(Workaround::WidenedShift, "this shift changes its sign if its result is widened")
                    .map(|found| found.fixed(Fix::MayWrap))
            }
            Ordinary::Shift { value: Lane::Int(64), .. }
                if guarded.entry(site.function).or_insert_with(|| guarded_shifts(nodes)).contains(&index) =>
            {
                error(Workaround::GuardedShift, "the test of this shift's count is dropped")
                    .map(|found| found.fixed(Fix::HideCount))
            }
            Ordinary::Arithmetic(Lane::Int(65..))
                if in_chains.entry(site.function).or_insert_with(|| carried_over(nodes))[index] =>
            {
                error(Workaround::ClobberedCarry, "this arithmetic overwrites the carry that later assembly reads")
            }
            _ => None,
        }
    };
    judge.module.ordinary.ops.iter().filter_map(fault).collect()
}

/// LLVM turns such a `select` into an `i1`.
fn is_zero_or_minus_one(nodes: &[Node], value: &Node) -> bool {
    let is_either = |arm: &usize| matches!(nodes[*arm].kind, Kind::Constant(Some(0 | -1)));
    value.kind == Kind::Select && value.operands.iter().skip(1).all(is_either)
}

/// The nodes that a `select` replaces with zero, by a test of their second operand against the width.
fn guarded_shifts(nodes: &[Node]) -> FxHashSet<usize> {
    let guarded = |select: &Node| {
        let (Kind::Select, &[test, first, second]) = (select.kind, &select.operands[..]) else { return None };
        let (shift, _) = [(first, second), (second, first)]
            .into_iter()
            .find(|(_, arm)| nodes[*arm].kind == Kind::Constant(Some(0)))?;
        let (count, tested) = (nodes[shift].operands.get(1)?, &nodes[test].operands);
        let has_width = tested.iter().any(|limit| matches!(nodes[*limit].kind, Kind::Constant(Some(63 | 64))));
        // A count that was widened has no upper half.
        (has_width && tested.contains(count) && nodes[*count].kind != Kind::Cast).then_some(shift)
    };
    nodes.iter().filter_map(guarded).collect()
}

/// For each node, whether the next op of its block that touches the carry reads it.
fn carried_over(nodes: &[Node]) -> Vec<bool> {
    let (mut is_live, mut all) = (FxHashMap::default(), vec![false; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().rev() {
        let live = is_live.entry(node.block).or_insert(false);
        all[index] = *live;
        if let Some(known) = node.known().filter(|known| known.assembly().is_none_or(|own| own.unidentified() == 0)) {
            *live = known.effects.reads(Resource::Carry) || *live && !known.effects.writes(Resource::Carry);
        }
    }
    all
}
