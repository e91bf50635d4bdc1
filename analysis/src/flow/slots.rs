//! Replaces each load from a stack slot by the values that were stored there.

use super::Draft;
use crate::{
    description::{Kind, Node},
    graph::Graph,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Some bytes of a slot. Where an access has no known place or size, it may touch them all.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    slot: usize,
    bytes: Option<(i64, i64)>,
}

/// The stores that may change one cell.
struct History {
    stores: Vec<usize>,
    /// The blocks where the values of different stores meet.
    joins: FxHashSet<usize>,
}

/// A place where a cell gets a new value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Change {
    Store(usize),
    Entry(usize),
}

struct Promoter<'d> {
    nodes: &'d mut Vec<Node>,
    graph: Graph,
    starts: Vec<usize>,
    frontiers: Vec<Vec<usize>>,
    /// The cell of each load and store.
    cells: FxHashMap<usize, Cell>,
    stores: FxHashMap<usize, Vec<usize>>,
    histories: FxHashMap<Cell, History>,
    values: FxHashMap<(Cell, Change), usize>,
    /// The new nodes whose operands are still to be found.
    open: Vec<(usize, Cell, Change)>,
    ranks: Vec<usize>,
}

/// Does it for the slots whose address is only loaded and stored through. If there are any, it gives each node's rank
/// within its block. The draft must be tidy.
pub(super) fn promote(draft: &mut Draft) -> Option<Vec<usize>> {
    let accesses = Some(accesses(&draft.nodes)).filter(|accesses| !accesses.is_empty())?;
    let (graph, starts) = (Graph::new(draft.successors.clone()), draft.starts());
    let (loads, stores): (Vec<_>, Vec<_>) =
        accesses.iter().copied().partition(|(node, _)| draft.nodes[*node].is_load());
    let (histories, values, open, by_slot) = Default::default();
    let (frontiers, cells) = (graph.frontiers(), accesses.into_iter().collect());
    let ranks = (0..draft.nodes.len()).map(|node| 2 * node + 1).collect();
    let nodes = &mut draft.nodes;
    let mut own = Promoter { nodes, graph, starts, frontiers, cells, stores: by_slot, histories, values, open, ranks };
    stores.iter().for_each(|(store, cell)| own.stores.entry(cell.slot).or_default().push(*store));
    for (load, cell) in loads {
        let value = own.value(cell, own.nodes[load].block, load);
        match cell.bytes {
            Some(_) => own.set(load, Kind::Same, vec![value]),
            None => own.set(load, Kind::Extract(None), vec![value, own.nodes[load].operands[0]]),
        }
    }
    while let Some((node, cell, change)) = own.open.pop() {
        own.fill(node, cell, change);
    }
    stores.into_iter().for_each(|(store, _)| own.set(store, Kind::Same, Vec::new()));
    Some(own.ranks)
}

/// The loads and stores of the slots that can be promoted.
fn accesses(nodes: &[Node]) -> Vec<(usize, Cell)> {
    let mut addresses: Vec<Option<(usize, Option<i64>)>> = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        addresses[index] = match node.kind {
            Kind::Slot => Some((index, Some(0))),
            Kind::Offset(by) => {
                addresses[node.operands[0]].map(|(slot, at)| (slot, at.and_then(|at| at.checked_add(by?))))
            }
            _ => None,
        };
    }
    let (mut accesses, mut escapes) = (Vec::new(), vec![false; nodes.len()]);
    for (index, node) in nodes.iter().enumerate() {
        for (position, operand) in node.operands.iter().enumerate() {
            let Some((slot, start)) = addresses[*operand] else { continue };
            match (position, node.kind) {
                (0, Kind::Load(size) | Kind::Store(size)) if node.is_access() => {
                    let bytes = start.and_then(|start| Some((start, start.checked_add_unsigned(size?)?)));
                    accesses.push((index, Cell { slot, bytes }));
                }
                (0, Kind::Offset(_)) | (1, Kind::Extract(None)) => {}
                _ => escapes[slot] = true,
            }
        }
    }
    accesses.retain(|(_, cell)| !escapes[cell.slot]);
    // A copy keeps its members apart only if its source is promoted with it, so it waits while that may yet happen.
    let mut waits = escapes;
    for (index, cell) in &accesses {
        let stored = nodes[*index].operands.get(1).map(|stored| &nodes[*stored]);
        let copied = stored.filter(|stored| stored.is_load() && stored.space.is_none());
        waits[cell.slot] |=
            copied.and_then(|load| addresses[load.operands[0]]).is_some_and(|(source, _)| waits[source]);
    }
    if accesses.iter().any(|(_, cell)| !waits[cell.slot]) {
        accesses.retain(|(_, cell)| !waits[cell.slot]);
    }
    accesses
}

impl Promoter<'_> {
    fn set(&mut self, node: usize, kind: Kind, operands: Vec<usize>) {
        let Node { block, key, space, .. } = self.nodes[node];
        self.nodes[node] = Node { block, space, ..Node::pure(kind, key, operands) };
    }

    fn history(&self, cell: Cell) -> History {
        let overlaps = |store: &usize| {
            cell.bytes.zip(self.cells[store].bytes).is_none_or(|(own, other)| own.0 < other.1 && other.0 < own.1)
        };
        let stores = Vec::from_iter(self.stores.get(&cell.slot).into_iter().flatten().copied().filter(overlaps));
        let (home, mut joins) = (self.nodes[cell.slot].block, FxHashSet::default());
        let mut open = Vec::from_iter(stores.iter().map(|store| self.nodes[*store].block));
        while let Some(block) = open.pop() {
            open.extend(
                self.frontiers[block].iter().filter(|join| self.graph.dominates(home, **join) && joins.insert(**join)),
            );
        }
        History { stores, joins }
    }

    /// The node for what a cell holds in a block, just before the node `end`.
    fn value(&mut self, cell: Cell, mut block: usize, mut end: usize) -> usize {
        if !self.histories.contains_key(&cell) {
            self.histories.insert(cell, self.history(cell));
        }
        let (History { stores, joins }, mut passed) = (&self.histories[&cell], Vec::new());
        let (change, rank) = loop {
            let last = stores[..stores.partition_point(|store| *store < end)].last();
            if let Some(&store) = last.filter(|store| **store >= self.starts[block]) {
                break (Change::Store(store), 2 * store + 1);
            }
            let is_known = joins.contains(&block) || self.values.contains_key(&(cell, Change::Entry(block)));
            let Some(parent) = self.graph.parents[block].filter(|_| !is_known && block != self.nodes[cell.slot].block)
            else {
                break (Change::Entry(block), 2 * self.starts[block]);
            };
            passed.push(block);
            (block, end) = (parent, self.starts[parent + 1]);
        };
        let value = *self.values.entry((cell, change)).or_insert_with(|| {
            self.open.push((self.nodes.len(), cell, change));
            self.ranks.push(rank);
            self.nodes.push(Node { block, ..Node::pure(Kind::Mix, usize::MAX, Vec::new()) });
            self.nodes.len() - 1
        });
        self.values.extend(passed.into_iter().map(|block| ((cell, Change::Entry(block)), value)));
        value
    }

    fn fill(&mut self, node: usize, cell: Cell, change: Change) {
        let block = self.nodes[node].block;
        let store = match change {
            Change::Store(store) => store,
            // Nothing has been stored yet.
            Change::Entry(_) if block == self.nodes[cell.slot].block => return,
            Change::Entry(_) => {
                let from = self.graph.predecessors[block].clone();
                let operands = from.iter().map(|from| self.value(cell, *from, self.starts[from + 1])).collect();
                self.set(node, Kind::Phi, operands);
                self.nodes[node].from = from;
                return;
            }
        };
        let stored = self.nodes[store].operands[1];
        let covered = cell.bytes.zip(self.cells[&store].bytes).filter(|(own, all)| all.0 <= own.0 && own.1 <= all.1);
        let Some((own, all)) = covered else {
            let before = self.value(cell, block, store);
            return self.set(node, Kind::Mix, vec![stored, before]);
        };
        match self.cells.get(&stored).copied() {
            _ if own == all => self.set(node, Kind::Same, vec![stored]),
            // Part of a copy from another slot is what that part of the other slot held.
            Some(Cell { slot, bytes: Some((start, _)) }) => {
                let bytes = Some((start + (own.0 - all.0), start + (own.1 - all.0)));
                let value = self.value(Cell { slot, bytes }, self.nodes[stored].block, stored);
                self.set(node, Kind::Same, vec![value]);
            }
            _ => {
                self.nodes[node].key -= (own.0 - all.0) as usize;
                self.set(node, Kind::Extract(None), vec![stored]);
            }
        }
    }
}
