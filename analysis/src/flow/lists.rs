//! The lists of nodes that searches go through, and the steps that they have left.

use crate::{description::Node, graph::Graph};
use nvvm_model::EffectSet;
use rustc_hash::FxHashMap;
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// How many steps all the searches in a function may take together, for each of its nodes.
const STEPS_PER_NODE: usize = 4_096;

/// Names a test of nodes, with the effects that it depends on.
pub type Test = (&'static str, EffectSet);

/// What the searches in one function share.
pub struct Lists {
    /// The nodes with effects.
    pub effectful: Vec<usize>,
    /// The blocks of each loop, by its header.
    pub(super) loops: FxHashMap<usize, Vec<usize>>,
    pub(super) chosen: RefCell<FxHashMap<Test, Rc<[usize]>>>,
    pub(super) steps_left: Cell<usize>,
}

impl Lists {
    pub(super) fn new(graph: &Graph, nodes: &[Node]) -> Self {
        let effectful = Vec::from_iter((0..nodes.len()).filter(|node| !nodes[*node].effects.is_pure()));
        let mut loops = FxHashMap::<usize, Vec<usize>>::default();
        for chunk in effectful.chunk_by(|first, second| nodes[*first].block == nodes[*second].block) {
            let block = nodes[chunk[0]].block;
            graph.loops(block).for_each(|header| loops.entry(header).or_default().push(block));
        }
        Self { effectful, loops, chosen: RefCell::default(), steps_left: Cell::new(STEPS_PER_NODE * nodes.len()) }
    }
}
