//! Describes a function in the model's terms: blocks of nodes.

use super::{
    describe::Describer,
    runs::{Frame, Run},
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    passes::edges::Edge,
};
use melior::ir::{Value, operation::OperationLike};
use nvvm_model::{
    EffectSet,
    hazard::{Body, Kind, Node},
};
use rustc_hash::FxHashMap;

pub struct Flat<'c, 'a> {
    pub body: Body,
    /// The op of each node that has one.
    pub ops: Vec<Option<Op<'c, 'a>>>,
}

struct Builder<'d, 'r, 'c, 'a> {
    describer: &'d mut Describer<'r, 'c>,
    nodes: Vec<Node>,
    ops: Vec<Option<Op<'c, 'a>>>,
    values: FxHashMap<(Frame, usize), usize>,
    block: usize,
}

pub fn flatten<'c: 'a, 'a>(
    function: Op<'c, 'a>,
    runs: &[Run<'c, 'a>],
    describer: &mut Describer<'_, 'c>,
) -> Flat<'c, 'a> {
    // LLVM makes one block of two runs with no other way between them.
    let follower = |run: &usize| {
        Some(runs[*run].ways.first()?.to).filter(|to| runs[*run].ways.len() == 1 && runs[*to].ways_in == 1)
    };
    let (mut blocks, mut block_of) = (Vec::<Vec<usize>>::new(), vec![None; runs.len()]);
    for first in 0..runs.len() {
        if block_of[first].is_none() {
            let chain = Vec::from_iter(std::iter::successors(Some(first), follower));
            chain.iter().for_each(|run| block_of[*run] = Some(blocks.len()));
            blocks.push(chain);
        }
    }
    let mut builder = Builder { describer, nodes: Vec::new(), ops: Vec::new(), values: FxHashMap::default(), block: 0 };
    let parameters = mlir::own_blocks(function).first().map(|entry| Edge::into_block(*entry, 0, 0).values);
    for parameter in parameters.into_iter().flatten() {
        let node = builder.add(Kind::Free, Vec::new());
        builder.nodes[node].varies = !dialects::is_kernel(function);
        builder.values.insert((0, mlir::value_id(parameter)), node);
    }
    // The values that meet in each run, from several ways.
    let mut meeting = vec![Vec::new(); runs.len()];
    let joins = || {
        runs.iter()
            .flat_map(|run| run.ways.iter().map(move |way| (run, way)))
            .filter(|(_, way)| runs[way.to].ways_in > 1)
    };
    joins().for_each(|(_, way)| meeting[way.to].extend(way.handed.iter().map(|(value, _)| *value)));
    for (block, chain) in blocks.iter().enumerate() {
        builder.block = block;
        chain.iter().for_each(|run| builder.run(runs, *run, &meeting[*run], follower(run).is_none()));
    }
    for (run, way) in joins() {
        for (value, operand) in &way.handed {
            let phi = builder.node_of(runs[way.to].frame, *value);
            phi.zip(builder.node_of(run.frame, *operand))
                .into_iter()
                .for_each(|(phi, from)| builder.nodes[phi].operands.push(from));
        }
    }
    let onward = |chain: &Vec<usize>| {
        chain.last().into_iter().flat_map(|run| &runs[*run].ways).filter_map(|way| block_of[way.to]).collect()
    };
    Flat { body: Body::new(blocks.iter().map(onward).collect(), builder.nodes), ops: builder.ops }
}

impl<'c: 'a, 'a> Builder<'_, '_, 'c, 'a> {
    /// A pure node that is like no other.
    fn add(&mut self, kind: Kind, operands: Vec<usize>) -> usize {
        let key = self.describer.fresh_key();
        self.push(Node { operands, ..Node::new(kind, self.block, key, EffectSet::PURE) }, None)
    }

    fn push(&mut self, node: Node, op: Option<Op<'c, 'a>>) -> usize {
        self.nodes.push(Node { block: self.block, ..node });
        self.ops.push(op);
        self.nodes.len() - 1
    }

    fn node_of(&self, frame: Frame, value: Value) -> Option<usize> {
        self.values.get(&(frame, mlir::value_id(value))).copied()
    }

    fn nodes_of(&self, frame: Frame, values: impl IntoIterator<Item = Value<'c, 'a>>) -> Vec<usize> {
        values.into_iter().filter_map(|value| self.node_of(frame, value)).collect()
    }

    fn run(&mut self, runs: &[Run<'c, 'a>], number: usize, meeting: &[Value<'c, 'a>], ends_block: bool) {
        let Run { frame, ref ops, ref ways, .. } = runs[number];
        let own_block =
            mlir::block_of(ops[0]).map(|block| Edge::into_block(block, 0, 0)).filter(|block| block.to == Some(ops[0]));
        // An argument that no way brings is a loop's counter, or comes from an op that is not understood.
        for value in meeting.iter().copied().chain(own_block.into_iter().flat_map(|block| block.values)) {
            if self.node_of(frame, value).is_none() {
                let bounds = mlir::parent(ops[0]).filter(|_| !meeting.contains(&value)).map(dialects::deciding);
                let phi = self.add(Kind::Phi, self.nodes_of(frame, bounds.unwrap_or_default()));
                self.values.insert((frame, mlir::value_id(value)), phi);
            }
        }
        let Some((&last, before)) = ops.split_last() else { return };
        before.iter().for_each(|op| self.op(frame, *op));
        if last.region_count() > 0 && !dialects::is_structured(last) {
            self.op(frame, last);
        }
        for way in ways.iter().filter(|way| runs[way.to].ways_in == 1) {
            for (value, operand) in &way.handed {
                let same =
                    self.node_of(frame, *operand).map(|node| ((runs[way.to].frame, mlir::value_id(*value)), node));
                self.values.extend(same);
            }
        }
        if ends_block {
            let used = match self.nodes_of(frame, dialects::deciding(last)) {
                _ if ways.is_empty() => self.nodes_of(frame, mlir::operands(last)),
                several if several.len() > 1 => vec![self.add(Kind::Op, several)],
                condition => condition,
            };
            self.add(Kind::Branch, used);
        }
    }

    fn op(&mut self, frame: Frame, op: Op<'c, 'a>) {
        let mut node = self.describer.node(op);
        node.operands = self.nodes_of(frame, dialects::accessed(op).into_iter().chain(mlir::operands(op)));
        let node = self.push(node, Some(op));
        for (index, result) in mlir::each_result(op).enumerate() {
            let own = match op.result_count() {
                1 => node,
                _ => {
                    let key = self.describer.key(vec![index]);
                    self.push(Node { operands: vec![node], ..Node::new(Kind::Free, 0, key, EffectSet::PURE) }, None)
                }
            };
            self.values.insert((frame, mlir::value_id(result)), own);
        }
    }
}
