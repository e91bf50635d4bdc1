//! Follows the results of asynchronous ops to their waits, through branches, loops and calls.

mod flow;
mod mend;
mod parts;
mod roles;
mod state;

use super::{
    finding::{Finding, FindingKind},
    harm::Judge,
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::Reader,
};
use flow::{Flow, Read, follow};
use nvvm_model::{Error, ErrorKind, Registry, Result, hazard::Body, op::OpInfo};
use roles::Reading;
use rustc_hash::FxHashSet;

fn modules<'c: 'a, 'a>(root: Op<'c, 'a>) -> Vec<Op<'c, 'a>> {
    let mut found = vec![root];
    let mut next = 0;
    while let Some(&module) = found.get(next) {
        found.extend(mlir::own_blocks(module).into_iter().flat_map(mlir::ops).filter(|op| dialects::is_module(*op)));
        next += 1;
    }
    found
}

impl<'c, 'a> Flow<'c, 'a> {
    /// Whether every path that brings the result to this read does so without the wait, in a module that has one.
    fn is_early(&self, read: &Read) -> bool {
        !read.held.waited && self.names.contains(self.sources[read.held.source].wait)
    }

    /// What can go wrong with a read here. The PTX ISA orders a result in fresh registers before their uses.
    fn harm(&self, read: &Read, judge: &Judge) -> Option<&'static str> {
        let source = &self.sources[read.held.source];
        if self.is_early(read) {
            return (self.needs_wait(read.held.source) && !read.held.other).then_some("no path to it has the wait");
        }
        let leaves_wait_behind = |body: &Body, node: usize, ops: &[Option<Op>]| {
            let Some(header) = body.graph.loops(body.nodes[node].block).next() else { return false };
            let is_wait =
                |other: &usize| ops[*other].is_some_and(|op| self.waits.contains(&(mlir::id(op), source.wait)));
            let wait = body.between(None, node).filter(|other| body.precedes(*other, node)).find(is_wait);
            body.is_invariant(node, header)
                && wait.is_some_and(|wait| body.graph.is_in_loop(body.nodes[wait].block, header))
        };
        (source.in_place && judge.holds(read.op, leaves_wait_behind))
            .then_some("it can leave the loop that holds the wait")
    }

    fn needs_wait(&self, source: usize) -> bool {
        self.sources[source].in_place || self.tied.contains(&source)
    }

    /// The first such read of each op's results.
    fn first_reads(&self, wanted: impl Fn(&Read) -> bool) -> impl Iterator<Item = &Read<'c, 'a>> {
        let mut seen = FxHashSet::default();
        self.reads.iter().filter(move |read| wanted(read) && seen.insert(read.held.source))
    }

    /// What is wrong with a read, and how to mend it.
    fn describe(&self, read: &Read, registry: &Registry) -> (String, String) {
        let (user, source) = (dialects::undisguised(mlir::name(read.op)), self.sources[read.held.source]);
        let (name, wait) = (source.name, source.wait);
        let tie = format!(
            "tie the result to the wait, as the `{}` builder's `pending` does",
            registry.get(wait).map_or(wait, OpInfo::rust_name)
        );
        if self.is_early(read) {
            (
                format!("`{user}` uses a result of `{name}` before `{wait}` has finished it"),
                format!("wait first, and {tie}"),
            )
        } else {
            (format!("`{user}` uses a result of `{name}` that has not passed through `{wait}`"), tie)
        }
    }
}

/// The reads that come before their wait, or that the optimiser may move there.
pub fn findings<'c>(
    root: Op<'c, '_>,
    reader: &Reader<'c>,
    registry: &Registry,
    judge: &Judge<'_, 'c, '_>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for flow in modules(root).into_iter().map(|module| follow(module, reader)) {
        let is_loose = |read: &Read| read.reading == Reading::Movable && !read.held.pinned;
        // Assembly has no other way to give a result that the PTX ISA orders before its uses.
        let is_ordered = |source: usize| flow.sources[source].hand_written && !flow.needs_wait(source);
        let is_suspect = |read: &Read| !is_ordered(read.held.source) && (flow.is_early(read) || is_loose(read));
        let mut seen = FxHashSet::default();
        let harmful = flow.first_reads(|read| is_suspect(read) && flow.harm(read, judge).is_some());
        for read in harmful.chain(flow.first_reads(is_suspect)).filter(|read| seen.insert(read.held.source)) {
            let (message, fix) = flow.describe(read, registry);
            let danger =
                if read.held.waited { "LLVM may move this use above the wait" } else { "it may not be ready here" };
            findings.push(
                Finding::new(FindingKind::UntiedResult, read.op, message, danger, fix)
                    .judged(flow.harm(read, judge).map(String::from)),
            );
        }
    }
    findings
}

/// The reads that certainly come before their own wait.
///
/// A result in fresh registers counts only if the code gives it to a wait. The PTX ISA orders a
/// tensor-memory load before the uses of its registers, and other compilers' code relies on that.
pub fn errors<'c>(module: Op<'c, '_>, reader: &Reader<'c>, registry: &Registry) -> Vec<Error> {
    let flow = follow(module, reader);
    let error = |read: &Read| {
        let (message, fix) = flow.describe(read, registry);
        Error::new(ErrorKind::Ir, message).with_help(fix).at(mlir::place(read.op))
    };
    flow.first_reads(|read| flow.is_early(read) && !read.held.other && flow.needs_wait(read.held.source))
        .map(error)
        .collect()
}

/// Keeps each read that follows a wait below it. Gives how many things it changed.
pub fn mend<'c>(root: Op<'c, '_>, reader: &Reader<'c>) -> Result<usize> {
    let changes = |module: Op<'c, '_>| {
        let flow = follow(module, reader);
        Ok(mend::pin_reads(&flow)? + mend::carry_lanes(module, &flow)?)
    };
    modules(root).into_iter().map(changes).sum()
}
