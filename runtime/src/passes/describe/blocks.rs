//! Cuts a function into plain blocks, through `scf` and other regions.

use super::{
    Origin,
    edges::{Edge, edges},
    nodes::Describer,
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
};
use melior::ir::{Value, operation::OperationLike};
use nvvm_analysis::description::{Function, Kind, NEWEST, Node};
use nvvm_model::EffectSet;
use rustc_hash::FxHashMap;

/// Until all nodes are there, an operand is the id of a value, or else [`id_of`] a node.
struct Builder<'f, 'c, 'a> {
    function: &'f mut Function,
    origins: Vec<Origin<'c, 'a>>,
    values: FxHashMap<usize, usize>,
    /// The ways out of each block, with the op that takes them.
    exits: Vec<(Op<'c, 'a>, Vec<Edge<'c, 'a>>)>,
}

/// A value's id is an aligned address, so this is none.
pub fn id_of(node: usize) -> usize {
    2 * node + 1
}

fn ids<'c: 'a, 'a>(values: Vec<Value<'c, 'a>>) -> Vec<usize> {
    values.into_iter().map(mlir::value_id).collect()
}

/// Gives a function its blocks and nodes, and returns the origin of each node.
pub fn fill<'c: 'a, 'a>(
    function: &mut Function,
    op: Op<'c, 'a>,
    describer: &mut Describer<'_, 'c>,
) -> Vec<Origin<'c, 'a>> {
    describer.enter(op);
    let mut builder = Builder { function, origins: Vec::new(), values: FxHashMap::default(), exits: Vec::new() };
    let (mut starts, mut results) = (FxHashMap::default(), FxHashMap::<usize, Op>::default());
    for inner in mlir::walk(op) {
        if starts.len() == builder.exits.len() {
            starts.insert(mlir::id(inner), starts.len());
            builder.start_block(inner, results.remove(&mlir::id(inner)), describer);
        }
        let ways = edges(inner);
        if ways.is_some() && inner.region_count() > 0 {
            results.extend(mlir::next(inner).map(|next| (mlir::id(next), inner)));
        }
        builder.op(inner, ways, op, describer);
    }
    builder.connect(&starts);
    builder.origins
}

impl<'c: 'a, 'a> Builder<'_, 'c, 'a> {
    fn push(&mut self, node: Node, origin: Origin<'c, 'a>) -> usize {
        self.function.nodes.push(Node { block: self.exits.len(), ..node });
        self.origins.push(origin);
        self.origins.len() - 1
    }

    /// `after` is the op before this one, if its results come from its regions.
    fn start_block(&mut self, first: Op<'c, 'a>, after: Option<Op<'c, 'a>>, describer: &mut Describer<'_, 'c>) {
        let own =
            mlir::block_of(first).map(|block| Edge::into_block(block, 0, 0)).filter(|block| block.to == Some(first));
        let is_counted = own.is_some() && mlir::parent(first).is_some_and(|owner| mlir::name(owner) == dialects::FOR);
        let kind = if self.exits.is_empty() { Kind::Parameter } else { Kind::Phi };
        let values = own.map(|block| block.values).or(after.map(mlir::results));
        for (index, value) in values.into_iter().flatten().enumerate() {
            // No way brings a loop's counter, which follows from the bounds.
            let bounds = mlir::parent(first).filter(|_| is_counted && index == 0).map(dialects::deciding);
            let node = Node { space: describer.space(value), ..Node::pure(kind, 0, ids(bounds.unwrap_or_default())) };
            let node = self.push(node, Origin::Value(value));
            self.values.insert(mlir::value_id(value), node);
        }
    }

    /// Adds an op, and ends the block if control does not simply go on to the next.
    fn op(
        &mut self,
        op: Op<'c, 'a>,
        ways: Option<Vec<Edge<'c, 'a>>>,
        function: Op<'c, 'a>,
        describer: &mut Describer<'_, 'c>,
    ) {
        let origin = Origin::Op(op);
        let (kind, operands, ways) = match (ways, mlir::parent(op).filter(|_| mlir::next(op).is_none())) {
            (Some(ways), _) => {
                let tested = ids(dialects::deciding(op));
                let key = describer.key(op);
                let test =
                    (tested.len() > 1).then(|| id_of(self.push(Node::pure(Kind::Op, key, tested.clone()), origin)));
                (Kind::Branch, test.map_or(tested, |test| vec![test]), ways)
            }
            // An op that is not understood may run any of its regions, or none.
            _ if op.region_count() > 0 => {
                self.plain_op(op, describer);
                let entries = mlir::regions(op).into_iter().filter_map(|region| mlir::blocks(region).first().copied());
                let ways = entries.map(|block| Edge::into_block(block, usize::MAX, 0)).chain([Edge::past(op)]);
                (Kind::Branch, Vec::new(), ways.collect())
            }
            (None, None) => return self.plain_op(op, describer),
            _ if mlir::name(op) == dialects::UNREACHABLE => (Kind::Branch, Vec::new(), Vec::new()),
            (None, Some(owner)) if owner == function && mlir::name(op).ends_with("return") => {
                let (results, of) = (ids(mlir::operands(op)), op.operand_count());
                let packed = results.into_iter().enumerate().reduce(|(_, whole), (part, result)| {
                    let first = (part == 1).then(|| Node::pure(Kind::Insert { part: Some(0), of }, 0, vec![0, whole]));
                    let whole = first.map_or(whole, |first| id_of(self.push(first, origin)));
                    (
                        part,
                        id_of(
                            self.push(
                                Node::pure(Kind::Insert { part: Some(part), of }, 0, vec![whole, result]),
                                origin,
                            ),
                        ),
                    )
                });
                (Kind::Return, Vec::from_iter(packed.map(|(_, whole)| whole)), Vec::new())
            }
            (None, Some(owner)) => {
                match describer.is_known(op) {
                    true => self.plain_op(op, describer),
                    // The end of a region that is not understood keeps its operands, and touches no memory.
                    false => drop(self.push(
                        Node { operands: ids(mlir::operands(op)), ..Node::new(Kind::Op, 0, EffectSet::VOLATILE) },
                        origin,
                    )),
                }
                (Kind::Branch, Vec::new(), Vec::from_iter((owner != function).then(|| Edge::past(owner))))
            }
        };
        self.push(Node::pure(kind, 0, operands), origin);
        self.exits.push((op, ways));
    }

    fn plain_op(&mut self, op: Op<'c, 'a>, describer: &mut Describer<'_, 'c>) {
        if describer.calls_unknown_intrinsic(op) {
            self.function.version = Some(NEWEST);
        }
        let (mut node, loaded) = describer.node(op);
        node.operands.extend(loaded.map(|load| id_of(self.push(load, Origin::Op(op)))));
        let node = self.push(node, Origin::Op(op));
        for (index, result) in mlir::each_result(op).enumerate() {
            let part = (op.result_count() > 1)
                .then(|| Node::pure(Kind::Extract(Some(index)), usize::MAX / 2 + index, vec![id_of(node)]));
            let own = part.map_or(node, |part| self.push(part, Origin::Value(result)));
            self.function.nodes[own].space = describer.space(result);
            self.values.insert(mlir::value_id(result), own);
        }
    }

    /// `starts` has the block that each first op starts.
    fn connect(&mut self, starts: &FxHashMap<usize, usize>) {
        let Some(&(last, _)) = self.exits.last() else { return };
        let exits = std::mem::take(&mut self.exits);
        // It stands for any value from outside the function.
        let outside = self.push(Node::pure(Kind::Constant(None), 0, Vec::new()), Origin::Op(last));
        for (block, (op, ways)) in exits.into_iter().enumerate() {
            self.function
                .successors
                .push(ways.iter().filter_map(|way| starts.get(&mlir::id(way.to?)).copied()).collect());
            let operands = ids(mlir::operands(op));
            for (value, operand) in
                ways.iter().flat_map(|way| way.values.iter().zip(operands.iter().skip(way.first_operand)))
            {
                let Some(&phi) = self.values.get(&mlir::value_id(*value)) else { continue };
                self.function.nodes[phi].operands.push(*operand);
                self.function.nodes[phi].from.push(block);
            }
        }
        for operand in self.function.nodes.iter_mut().flat_map(|node| &mut node.operands) {
            *operand =
                if *operand % 2 == 1 { *operand / 2 } else { self.values.get(operand).copied().unwrap_or(outside) };
        }
    }
}
