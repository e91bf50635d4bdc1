//! One function as the optimiser will see it, with the facts about its values that the rules ask for.

use super::{Draft, lists::Lists};
use crate::{
    description::{Kind, Node},
    graph::Graph,
};
use nvvm_model::Resource;
use rustc_hash::FxHashMap;
use std::{hash::Hash, ops::Range};

const MEMORIES: [Resource; 5] =
    [Resource::Global, Resource::Cluster, Resource::Local, Resource::Constant, Resource::Tensor];

pub struct Body {
    /// The index of the function.
    pub function: usize,
    pub graph: Graph,
    /// Each comes after those that always run before it.
    pub nodes: Vec<Node>,
    starts: Vec<usize>,
    /// The users of each node, less those that the optimiser would delete.
    pub users: Vec<Vec<usize>>,
    /// Equal for nodes that the optimiser takes to have one value.
    pub values: Vec<usize>,
    /// The nearest node that is like each, and always runs before it.
    pub twins: Vec<Option<usize>>,
    /// For a load or a store: the nearest one of the same address that always runs before it.
    pub earlier_accesses: Vec<Option<usize>>,
    /// The parameter, variable or other value that each address is derived from.
    pub roots: Vec<usize>,
    /// All the memory that a node touches is in this object, which overlaps no other.
    pub objects: Vec<Option<usize>>,
    /// Whether each value may differ between the lanes of a warp.
    pub varies: Vec<bool>,
    /// The block that each value could be worked out in, at the earliest.
    homes: Vec<usize>,
    pub lists: Lists,
}

impl Body {
    pub(super) fn new(function: usize, is_kernel: bool, draft: Draft) -> Self {
        let (starts, Draft { successors, nodes }) = (draft.starts(), draft);
        let (count, graph) = (nodes.len(), Graph::new(successors));
        let mut body = Self {
            function,
            starts,
            users: vec![Vec::new(); count],
            values: (0..count).collect(),
            twins: vec![None; count],
            earlier_accesses: vec![None; count],
            roots: (0..count).collect(),
            objects: vec![None; count],
            varies: vec![false; count],
            homes: nodes.iter().map(|node| node.block).collect(),
            lists: Lists::new(&graph, &nodes),
            graph,
            nodes,
        };
        body.find_users();
        body.number_values();
        body.find_memory(is_kernel);
        body.spread_variation(is_kernel);
        body
    }

    /// The nodes of a block.
    pub fn block(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    /// Whether a node's value could be worked out ahead of the loop with this header.
    pub fn is_invariant(&self, node: usize, header: usize) -> bool {
        !self.graph.is_in_loop(self.homes[node], header)
    }

    /// The value of the address of a load or a store.
    pub fn address(&self, access: usize) -> usize {
        self.values[self.nodes[access].operands[0]]
    }

    /// What a block's branch tests, if it can go several ways.
    pub fn condition(&self, block: usize) -> Option<usize> {
        let last = &self.nodes[self.block(block).last()?];
        last.operands.first().copied().filter(|_| last.kind == Kind::Branch && self.graph.successors[block].len() > 1)
    }

    fn find_users(&mut self) {
        let stays = |node: &Node| matches!(node.kind, Kind::Branch | Kind::Return) || !node.told.deletes;
        let mut live: Vec<bool> = self.nodes.iter().map(stays).collect();
        let mut open: Vec<usize> = (0..live.len()).filter(|node| live[*node]).collect();
        while let Some(user) = open.pop() {
            for &operand in &self.nodes[user].operands {
                self.users[operand].push(user);
                open.extend((!std::mem::replace(&mut live[operand], true)).then_some(operand));
            }
        }
    }

    /// Gives the nearest node of this key that always runs before `node`. They must come in the order of dominance.
    fn nearest<K: Eq + Hash>(&self, seen: &mut FxHashMap<K, Vec<usize>>, key: K, node: usize) -> Option<usize> {
        let earlier = seen.entry(key).or_default();
        while earlier.pop_if(|last| !self.precedes(*last, node)).is_some() {}
        earlier.push(node);
        earlier.iter().rev().nth(1).copied()
    }

    fn number_values(&mut self) {
        let (mut alike, mut accesses, mut firsts) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for index in Vec::from_iter(self.graph.dominance_order().into_iter().flat_map(|block| self.block(block))) {
            let node = &self.nodes[index];
            if matches!(node.kind, Kind::Parameter | Kind::Slot | Kind::Phi | Kind::Branch | Kind::Return) {
                continue;
            }
            let operands = node.operands.iter().filter(|_| !node.is_constant());
            let key = (node.key, Vec::from_iter(operands.map(|operand| self.values[*operand])));
            if node.is_access() {
                self.earlier_accesses[index] = self.nearest(&mut accesses, self.address(index), index);
            } else if node.used.is_some() {
                self.twins[index] = self.nearest(&mut alike, key.clone(), index);
            }
            if node.told.merges {
                self.values[index] = match node.kind {
                    Kind::Offset(Some(0)) => self.values[node.operands[0]],
                    _ => *firsts.entry(key).or_insert(index),
                };
            }
            if node.told.merges && !node.told.keeps_its_block {
                self.homes[index] = node.operands.iter().map(|operand| self.homes[*operand]).fold(0, usize::max);
            }
        }
    }

    /// Narrows down what each node touches, by where its addresses come from.
    fn find_memory(&mut self, is_kernel: bool) {
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let object = |address: &usize| {
                let root = &self.nodes[self.roots[*address]];
                (root.is_apart || root.kind == Kind::Slot).then_some(self.roots[*address])
            };
            match node.kind {
                Kind::Offset(_) | Kind::Cast => self.roots[index] = self.roots[node.operands[0]],
                Kind::Constant(_) => self.roots[index] = self.values[*node.operands.first().unwrap_or(&index)],
                Kind::Load(_) | Kind::Store(_) | Kind::Atomic => {
                    let (address, root) = (&self.nodes[node.operands[0]], &self.nodes[self.roots[node.operands[0]]]);
                    let named = [address.space, root.space].into_iter().flatten().find(|own| *own != Resource::Memory);
                    let memory = named.unwrap_or(match root.kind {
                        Kind::Slot => Resource::Local,
                        Kind::Parameter if is_kernel => Resource::Global,
                        _ => Resource::Memory,
                    });
                    self.objects[index] = object(&node.operands[0]);
                    self.nodes[index].effects = Node::effects_of_access(node.kind, memory, node.effects.is_volatile());
                }
                Kind::Op if node.used.is_some() => {
                    let touched = MEMORIES.iter().filter(|own| node.effects.reads(**own) || node.effects.writes(**own));
                    let objects = Vec::from_iter(node.operands.iter().filter_map(object));
                    self.objects[index] =
                        objects.first().copied().filter(|_| objects.len() == 1 && touched.count() == 1);
                }
                _ => {}
            }
        }
    }

    /// A value varies between lanes if an operand does, or if lanes bring it from the two arms of such a test.
    fn spread_variation(&mut self, is_kernel: bool) {
        let mut joins = vec![Vec::new(); self.graph.successors.len()];
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.kind == Kind::Phi) {
            let fork = self.graph.parents[node.block].filter(|_| !self.graph.is_header(node.block));
            fork.into_iter().for_each(|fork| joins[fork].push(index));
        }
        let varies =
            |node: &Node| node.varies || node.kind == Kind::Slot || (node.kind == Kind::Parameter && !is_kernel);
        let mut open: Vec<usize> = (0..self.nodes.len()).filter(|node| varies(&self.nodes[*node])).collect();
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
