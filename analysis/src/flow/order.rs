//! Which nodes may run before which.
//!
//! Each search is given a sorted list of the nodes that can answer it, and passes over all others at no cost.

use super::{Body, lists::Test};
use crate::description::Node;
use rustc_hash::FxHashSet;
use std::{ops::Range, rc::Rc};

fn within(among: &[usize], range: Range<usize>) -> &[usize] {
    let rest = &among[among.partition_point(|node| *node < range.start)..];
    &rest[..rest.partition_point(|node| *node < range.end)]
}

impl Body {
    /// The nodes with effects that pass a test. `key` names the test, so that the list is made only once.
    pub fn those(&self, key: Test, test: impl Fn(&Node) -> bool) -> Rc<[usize]> {
        let choose = || self.lists.effectful.iter().copied().filter(|node| test(&self.nodes[*node])).collect();
        self.lists.chosen.borrow_mut().entry(key).or_insert_with(choose).clone()
    }

    /// Counts one step of a search, which must stop if this is false.
    pub fn step(&self) -> bool {
        self.lists.steps_left.replace(self.lists.steps_left.get().saturating_sub(1)) > 0
    }

    /// Whether a search may have been stopped short. The rule that asked must then assume the worst.
    pub fn is_exhausted(&self) -> bool {
        self.lists.steps_left.get() == 0
    }

    /// Whether every path to `node` runs `first` before it.
    pub fn precedes(&self, first: usize, node: usize) -> bool {
        let (from, to) = (self.nodes[first].block, self.nodes[node].block);
        if from == to { first < node } else { self.graph.dominates(from, to) }
    }

    pub fn in_block<'l>(&self, among: &'l [usize], block: usize) -> &'l [usize] {
        within(among, self.block(block))
    }

    /// Those that follow a node in its block.
    pub fn after<'l>(&self, among: &'l [usize], node: usize) -> &'l [usize] {
        within(among, node + 1..self.block(self.nodes[node].block).end)
    }

    /// Those that come before a node in its block.
    pub fn before<'l>(&self, among: &'l [usize], node: usize) -> &'l [usize] {
        within(among, self.block(self.nodes[node].block).start..node)
    }

    /// Those in a loop.
    pub fn in_loop(&self, among: &[usize], header: usize) -> impl Iterator<Item = usize> {
        let blocks = self.lists.loops.get(&header).filter(|_| !among.is_empty()).into_iter().flatten();
        let nodes = blocks.take_while(|_| self.step()).flat_map(|block| self.in_block(among, *block));
        nodes.copied().take_while(|_| self.step())
    }

    /// Those that may run before `last`, nearest first, back to `first` or else to the entry.
    pub fn between(&self, among: &[usize], first: Option<usize>, last: usize) -> impl Iterator<Item = usize> {
        let start = first.map(|first| self.nodes[first].block);
        let part = move |block: usize, end: usize| {
            within(
                among,
                first.filter(|_| Some(block) == start).map_or(self.block(block).start, |first| first + 1)..end,
            )
        };
        let (mut open, mut seen) = (Vec::new(), FxHashSet::default());
        let mut current = Some(self.nodes[last].block).filter(|_| !among.is_empty());
        let earlier = std::iter::from_fn(move || {
            let onward = current.filter(|block| Some(*block) != start).map(|block| &self.graph.predecessors[block]);
            open.extend(onward.into_iter().flatten().filter(|block| self.step() && seen.insert(**block)));
            current = open.pop();
            current.map(|block| part(block, self.block(block).end))
        });
        let parts = [part(self.nodes[last].block, last)].into_iter().chain(earlier);
        parts.flat_map(|nodes| nodes.iter().rev().copied()).take_while(|_| self.step())
    }

    /// For each block: one of them that may be the last to run before it.
    pub fn last_before(&self, among: &[usize]) -> Vec<Option<usize>> {
        let mut lasts = vec![None; self.graph.successors.len()];
        let mut open = Vec::from_iter(among.iter().rev().map(|node| self.nodes[*node].block));
        open.dedup();
        while let Some(block) = open.pop() {
            let last = self.in_block(among, block).last().copied().or(lasts[block]);
            for &next in &self.graph.successors[block] {
                if lasts[next].is_none() {
                    lasts[next] = last;
                    open.push(next);
                }
            }
        }
        lasts
    }
}
