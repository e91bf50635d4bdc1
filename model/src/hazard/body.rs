//! One function, with the facts that the rules ask for.

use super::{Graph, Harm, Kind, Node};
use std::collections::{HashMap, HashSet};

/// How many ops or blocks one question may look at. It keeps the time linear in the size of the function.
pub(super) const REACH: usize = 1024;

pub struct Body {
    pub graph: Graph,
    pub nodes: Vec<Node>,
    /// The nodes of each block, in order.
    pub(super) blocks: Vec<Vec<usize>>,
    /// Those of them that have effects.
    pub(super) effectful: Vec<Vec<usize>>,
    /// The users that the optimiser keeps.
    pub(super) users: Vec<Vec<usize>>,
    /// Equal for nodes that the optimiser takes to have one value.
    pub(super) values: Vec<usize>,
    /// The last node before each that is like it, on some path or other.
    alike: Vec<Option<usize>>,
    /// The block that each value could be worked out in, at the earliest.
    homes: Vec<usize>,
    pub(super) varies: Vec<bool>,
    /// The nodes with effects in each loop, by its header.
    pub(super) in_loop: HashMap<usize, Vec<usize>>,
}

impl Body {
    /// The nodes of a block must come in the order in which they run, and its [`Kind::Branch`] last.
    pub fn new(successors: Vec<Vec<usize>>, nodes: Vec<Node>) -> Self {
        let (graph, count) = (Graph::new(successors), nodes.len());
        let mut blocks = vec![Vec::new(); graph.successors.len()];
        let (mut effectful, mut in_loop) = (blocks.clone(), HashMap::<_, Vec<_>>::new());
        for (index, node) in nodes.iter().enumerate() {
            blocks[node.block].push(index);
            if !node.effects.is_pure() {
                effectful[node.block].push(index);
                graph.loops(node.block).take(REACH).for_each(|header| in_loop.entry(header).or_default().push(index));
            }
        }
        let (users, values, alike) = (vec![Vec::new(); count], (0..count).collect(), vec![None; count]);
        let (homes, varies) = (nodes.iter().map(|node| node.block).collect(), vec![false; count]);
        let mut body = Self { graph, nodes, blocks, effectful, users, values, alike, homes, varies, in_loop };
        body.find_users();
        body.number_values();
        body.spread_variation();
        body
    }

    /// The first thing that can go wrong with a node here.
    pub fn harm(&self, node: usize) -> Option<Harm> {
        self.memory_harm(node).or_else(|| self.lane_harm(node))
    }

    /// Whether a node's value could be worked out ahead of the loop with this header.
    pub fn is_invariant(&self, node: usize, header: usize) -> bool {
        !self.graph.is_in_loop(self.homes[node], header)
    }

    /// Whether a node's value may differ between the lanes of a warp.
    pub fn varies(&self, node: usize) -> bool {
        self.varies[node]
    }

    /// The nodes that use a node's value, less those that the optimiser would delete.
    pub fn users(&self, node: usize) -> &[usize] {
        &self.users[node]
    }

    /// Whether every path to `node` runs `first` before it.
    pub fn precedes(&self, first: usize, node: usize) -> bool {
        let (from, to) = (self.nodes[first].block, self.nodes[node].block);
        if from == to { first < node } else { self.graph.dominates(from, to) }
    }

    /// The nodes with effects that may run before `last`, nearest first, back to `first` or else to the entry.
    pub fn between(&self, first: Option<usize>, last: usize) -> impl Iterator<Item = usize> {
        let (start, home) = (first.map(|first| self.nodes[first].block), self.nodes[last].block);
        let after_first = move |block: usize, end: usize| {
            let nodes = &self.effectful[block][..end];
            &nodes[nodes.partition_point(|node| Some(block) == start && Some(*node) <= first)..]
        };
        let own = after_first(home, self.effectful[home].partition_point(|node| *node < last));
        let (mut open, mut seen) = (Vec::new(), HashSet::new());
        let mut current = Some(home);
        let earlier = std::iter::from_fn(move || {
            let onward = current.filter(|block| Some(*block) != start).map(|block| &self.graph.predecessors[block]);
            open.extend(onward.into_iter().flatten().take(REACH).filter(|block| seen.insert(**block)));
            current = open.pop();
            current.map(|block| after_first(block, self.effectful[block].len()))
        });
        [own].into_iter().chain(earlier.take(REACH)).flat_map(|nodes| nodes.iter().rev().copied()).take(REACH)
    }

    /// The nearest node that is like this one, and always runs before it.
    pub fn twin(&self, node: usize) -> Option<usize> {
        let earlier = std::iter::successors(self.alike[node], |earlier| self.alike[*earlier]);
        earlier.take(REACH).find(|earlier| self.precedes(*earlier, node))
    }

    /// The nearest load or store of the same address that always runs before this one.
    pub fn earlier_access(&self, access: usize) -> Option<usize> {
        let address = |node: usize| Some(self.values[*self.nodes[node].operands.first()?]);
        let is_same = |other: usize| self.nodes[other].kind == Kind::Access && address(other) == address(access);
        self.between(None, access).find(|other| is_same(*other) && self.precedes(*other, access))
    }

    /// The last node of a block, if it is a branch with a condition.
    pub(super) fn condition(&self, block: usize) -> Option<usize> {
        let last = &self.nodes[*self.blocks[block].last()?];
        last.operands.first().copied().filter(|_| last.kind == Kind::Branch && self.graph.successors[block].len() > 1)
    }

    fn find_users(&mut self) {
        let stays = |node: &Node| node.kind == Kind::Branch || !node.told.deletes;
        let mut live: Vec<bool> = self.nodes.iter().map(stays).collect();
        let mut open: Vec<usize> = (0..live.len()).filter(|node| live[*node]).collect();
        while let Some(user) = open.pop() {
            for &operand in &self.nodes[user].operands {
                self.users[operand].push(user);
                open.extend((!std::mem::replace(&mut live[operand], true)).then_some(operand));
            }
        }
    }

    fn number_values(&mut self) {
        let mut last: HashMap<(usize, Vec<usize>), usize> = HashMap::new();
        for &index in self.graph.order.iter().flat_map(|block| &self.blocks[*block]) {
            let node = &self.nodes[index];
            if matches!(node.kind, Kind::Phi | Kind::Branch) {
                continue;
            }
            let operands = node.operands.iter().map(|operand| self.values[*operand]).collect();
            self.alike[index] = last.insert((node.key, operands), index);
            if node.told.merges {
                self.values[index] = self.alike[index].map_or(index, |earlier| self.values[earlier]);
            }
            if node.told.merges && !node.told.keeps_its_block {
                let later = |first, second| if self.graph.dominates(first, second) { second } else { first };
                self.homes[index] = node.operands.iter().map(|operand| self.homes[*operand]).fold(0, later);
            }
        }
    }

    /// A value varies between lanes if an operand does, or if lanes bring it from the two arms of such a test.
    fn spread_variation(&mut self) {
        let mut joins = vec![Vec::new(); self.blocks.len()];
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.kind == Kind::Phi) {
            let fork = self.graph.parents[node.block].filter(|_| !self.graph.is_header(node.block));
            fork.into_iter().for_each(|fork| joins[fork].push(index));
        }
        let mut open: Vec<usize> = (0..self.nodes.len()).filter(|node| self.nodes[*node].varies).collect();
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut self.varies[node], true) {
                open.extend(&self.users[node]);
                if self.nodes[node].kind == Kind::Branch {
                    open.extend(&joins[self.nodes[node].block]);
                }
            }
        }
    }
}
