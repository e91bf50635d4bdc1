//! Common-subexpression elimination.

use crate::{
    build::dialects,
    ffi::{
        Trash,
        mlir::{self, Op},
        printing::{Style, op_text},
    },
    read::{Guarded, Reader},
};
use melior::ir::{BlockLike, BlockRef, Operation, operation::OperationLike};
use nvvm_analysis::graph::Graph;
use nvvm_model::{EffectSet, Resource};
use rustc_hash::FxHashMap;

/// An op that later ones may be merged with.
struct Earlier<'c, 'a> {
    op: Op<'c, 'a>,
    block: usize,
    position: usize,
}

struct Cse<'r, 'c, 'a> {
    reader: &'r Reader<'c>,
    trash: &'r mut Trash,
    earlier: FxHashMap<Vec<usize>, Earlier<'c, 'a>>,
    /// For each block met so far, whether it dominates the current one.
    dominating: Vec<bool>,
}

pub fn run<'c>(root: Op<'c, '_>, reader: &Reader<'c>) {
    Cse { reader, trash: &mut Trash::default(), earlier: FxHashMap::default(), dominating: Vec::new() }.regions(root);
}

fn graph_of(blocks: &[BlockRef]) -> Graph {
    let numbers: FxHashMap<_, usize> = blocks.iter().map(|block| block.to_raw().ptr).zip(0..).collect();
    let successors = |block: &BlockRef| {
        let last = mlir::ops(*block).last().filter(|_| blocks.len() > 1).into_iter();
        last.flat_map(|last| Vec::from_iter(last.successors().map(|next| numbers[&next.to_raw().ptr]))).collect()
    };
    Graph::new(blocks.iter().map(successors).collect())
}

/// An op's text, less the names of its values. Naming those would take a walk over its whole function.
fn bare_text(op: Op) -> String {
    op_text(mlir::op_ref(&Operation::clone(&op)), Style { generic: true, locations: false })
}

impl<'c, 'a> Cse<'_, 'c, 'a> {
    /// Equal for two ops that compute the same thing from the same values.
    fn identity(&self, guarded: &Guarded<'c, 'a>) -> Vec<usize> {
        let mut key = self.reader.signature(guarded.op);
        key.extend(guarded.operands().into_iter().map(mlir::value_id));
        // Printing is slow, so the first op of a key stands for its flags, and only other flags join the key.
        if dialects::has_hidden_flags(guarded.op)
            && let Some(first) = self.earlier.get(&key)
        {
            let own = bare_text(guarded.op);
            if own != bare_text(first.op) {
                key.extend(own.bytes().map(usize::from));
            }
        }
        key
    }

    /// Works through an op's regions, and gives all that they do.
    fn regions(&mut self, op: Op<'c, 'a>) -> EffectSet {
        let mut effects = EffectSet::PURE;
        for region in mlir::regions(op) {
            let blocks = mlir::blocks(region);
            let (first, graph) = (self.dominating.len(), graph_of(&blocks));
            self.dominating.resize(first + blocks.len(), false);
            let mut open: Vec<usize> = Vec::new();
            for block in graph.dominance_order() {
                while let Some(left) = open.pop_if(|outer| !graph.dominates(*outer, block)) {
                    self.dominating[first + left] = false;
                }
                open.push(block);
                self.dominating[first + block] = true;
                effects = effects.and(self.block(blocks[block], first + block));
            }
            open.into_iter().for_each(|left| self.dominating[first + left] = false);
        }
        effects
    }

    fn block(&mut self, block: BlockRef<'c, 'a>, number: usize) -> EffectSet {
        let mut all = EffectSet::PURE;
        // For each resource, the position after the last op that wrote it; and after the last that may end a thread.
        let mut written = [0; Resource::NAMED.len()];
        let mut exited = 0;
        for (position, mut guarded) in self.reader.guarded(block).into_iter().enumerate() {
            let op = guarded.op;
            let mut effects = self.reader.own_effects(op);
            if dialects::is_structured(op) {
                effects = effects.and(self.regions(op));
            } else if op.region_count() > 0 {
                run(op, self.reader);
            }
            all = all.and(effects);
            let resources = || {
                Resource::NAMED
                    .iter()
                    .map(|(_, resource)| *resource)
                    .enumerate()
                    .filter(|(_, resource)| !matches!(resource, Resource::Memory | Resource::Cluster))
            };
            resources()
                .filter(|(_, resource)| effects.writes(*resource))
                .for_each(|(index, _)| written[index] = position + 1);
            if effects.contains(EffectSet::EXITS) || effects.contains(EffectSet::UNKNOWN) {
                exited = position + 1;
            }
            if !effects.is_mergeable() || op.result_count() == 0 || op.region_count() > 0 {
                continue;
            }

            let read = resources().filter(|(_, resource)| effects.reads(*resource)).map(|(index, _)| written[index]);
            let since = read.chain(effects.is_convergent().then_some(exited)).max();
            let key = self.identity(&guarded);
            let usable = |earlier: &&Earlier| match since {
                Some(since) => earlier.block == number && earlier.position >= since,
                None => self.dominating[earlier.block],
            };
            match self.earlier.get(&key).filter(usable) {
                Some(earlier) => {
                    guarded.discard_plain_guards(self.trash);
                    mlir::each_result(op)
                        .zip(mlir::each_result(earlier.op))
                        .for_each(|(spare, kept)| mlir::replace_uses(spare, kept));
                    guarded.discard(self.trash);
                }
                None => drop(self.earlier.insert(key, Earlier { op, block: number, position })),
            }
        }
        all
    }
}
