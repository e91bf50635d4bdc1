//! Takes back what an earlier optimiser concluded of a function from an op that hid its effects.

use super::call_graph::CallGraph;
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

/// `mended` has the ids of the device functions in which an op has been given its true effects. Gives how many
/// functions and calls it changed.
pub fn withdraw<'c>(root: Op<'c, '_>, mended: &FxHashSet<usize>, reader: &Reader<'c>) -> usize {
    let is_tainted = |function: Op<'c, '_>| {
        let ops = || mlir::all_blocks(function).into_iter().flat_map(|block| reader.guarded(block));
        !dialects::is_kernel(function)
            && (mended.contains(&mlir::id(function)) || ops().any(|guarded| guarded.needed.has(Guard::Memory)))
    };
    let in_graph = |graph: CallGraph<'c, '_>| {
        let tainted = graph.reaching(is_tainted).into_iter().filter(|function| !dialects::is_kernel(*function));
        let claiming = graph.with_calls(tainted).flat_map(|(function, calls)| calls.into_iter().chain([function]));
        claiming.filter(|op| withdraw_from(*op)).count()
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
