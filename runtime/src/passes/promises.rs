//! Takes back what an earlier optimiser concluded of a function from an op that hid its effects.

use super::{call_graph::CallGraph, parameters};
use crate::{
    build::dialects,
    ffi::mlir::{self, Ctx, Op},
    read::Reader,
};
use melior::ir::{Attribute, attribute::ArrayAttribute};
use nvvm_model::plan::Guard;
use rustc_hash::FxHashSet;

/// The promises that the LLVM dialect has no attribute for, and lists by name.
const PASSED_THROUGH: [&str; 2] = ["speculatable", "nosync"];

/// Whether a function can carry a false promise. Nothing calls a kernel, so there only a parameter's counts.
pub fn can_carry(function: Op) -> bool {
    !dialects::is_kernel(function) || parameters::has_promises(function)
}

/// `mended` has the ids of the functions in which an op has been given its true effects. Gives how many functions
/// and calls it changed.
pub fn withdraw<'c>(root: Op<'c, '_>, mended: &FxHashSet<usize>, reader: &Reader<'c>) -> usize {
    let has_misled = |function: Op<'c, '_>| {
        let ops = || mlir::all_blocks(function).into_iter().flat_map(|block| reader.guarded(block));
        can_carry(function)
            && (mended.contains(&mlir::id(function)) || ops().any(|guarded| guarded.needed.has(Guard::Memory)))
    };
    let in_graph = |graph: CallGraph<'c, '_>| {
        let misled = graph.reaching(has_misled);
        let helpers = graph.with_calls(misled.iter().copied().filter(|function| !dialects::is_kernel(*function)));
        let claiming = Vec::from_iter(helpers.flat_map(|(function, calls)| calls.into_iter().chain([function])));
        let tainted = claiming.iter().map(|op| mlir::id(*op)).collect();
        let of_parameters = misled.into_iter().filter(|function| parameters::withdraw(*function, &tainted, reader));
        of_parameters.count() + claiming.into_iter().filter(|op| withdraw_from(*op)).count()
    };
    CallGraph::all(root).map(in_graph).sum()
}

fn withdraw_from(op: Op) -> bool {
    let limits_memory = mlir::attribute(op, "memory_effects").is_some();
    if limits_memory {
        mlir::remove_attribute(op, "memory_effects");
    }
    let listed = mlir::attribute(op, "passthrough").and_then(|list| ArrayAttribute::try_from(list).ok());
    let entries = listed.into_iter().flat_map(|list| (0..list.len()).filter_map(move |at| list.element(at).ok()));
    let (false_ones, kept): (Vec<Attribute>, Vec<Attribute>) =
        entries.partition(|entry| mlir::text(*entry).is_some_and(|name| PASSED_THROUGH.contains(&&*name)));
    if !false_ones.is_empty() {
        mlir::set_attribute(op, "passthrough", Ctx::of(op).array(&kept));
    }
    limits_memory || !false_ones.is_empty()
}
