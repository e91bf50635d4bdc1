//! Cuts a function into straight runs of ops, through `scf`, other regions and calls.

use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    passes::edges::{Edge, edges},
};
use melior::ir::{Value, operation::OperationLike};
use rustc_hash::FxHashMap;

/// A call nested deeper than this is not followed. Nor is any once the function has grown to this many ops.
const MAX_CALL_DEPTH: usize = 8;
const MAX_OPS: usize = 200_000;

/// Numbers one copy of a function's body. The outermost is 0, and each call that is followed has its own.
pub type Frame = usize;

/// Ops that run one after another. The last passes control on.
pub struct Run<'c, 'a> {
    pub frame: Frame,
    pub ops: Vec<Op<'c, 'a>>,
    pub ways: Vec<Way<'c, 'a>>,
    pub ways_in: usize,
}

pub struct Way<'c, 'a> {
    pub to: usize,
    /// Each value of the next run, with the operand that it gets.
    pub handed: Vec<(Value<'c, 'a>, Value<'c, 'a>)>,
}

/// The runs, each after those that dominate it. `callee` gives the function behind a call that is to be followed.
pub fn runs<'c: 'a, 'a>(function: Op<'c, 'a>, callee: impl Fn(Op<'c, 'a>) -> Option<Op<'c, 'a>>) -> Vec<Run<'c, 'a>> {
    let entry = |function: Op<'c, 'a>| Some(Edge::into_block(*mlir::own_blocks(function).first()?, 0, 0));
    let start = |frame: Frame, op: Op<'c, 'a>| Run { frame, ops: vec![op], ways: Vec::new(), ways_in: 0 };
    let mut runs = Vec::from_iter(entry(function).and_then(|entry| entry.to).map(|op| start(0, op)));
    // For each frame after the first: its call, and the frame of that.
    let mut calls: Vec<(Op, Frame)> = Vec::new();
    let (mut numbers, mut size) = (FxHashMap::<(Frame, usize), usize>::default(), 0);
    for number in 0.. {
        let Some(&Run { frame, ref ops, .. }) = runs.get(number) else { break };
        let caller = |frame: &Frame| calls.get(frame.checked_sub(1)?).map(|(_, outer)| *outer);
        let may_call = std::iter::successors(Some(frame), caller).count() <= MAX_CALL_DEPTH && size < MAX_OPS;
        let (mut op, mut later) = (ops[0], Vec::new());
        let (onward, ways) = loop {
            if let Some(entry) = callee(op).filter(|_| may_call).and_then(entry) {
                calls.push((op, frame));
                break (calls.len(), vec![entry]);
            }
            match (edges(op).or_else(|| into_regions(op)), mlir::next(op), mlir::parent(op)) {
                (Some(ways), ..) => break (frame, ways),
                (None, Some(next), _) => op = next,
                (None, None, Some(owner)) if !dialects::is_function(owner) => break (frame, vec![Edge::past(owner)]),
                _ if frame == 0 || mlir::name(op) == dialects::UNREACHABLE => break (frame, Vec::new()),
                _ => break (calls[frame - 1].1, vec![Edge::out_of(calls[frame - 1].0, 0)]),
            }
            later.push(op);
        };
        size += later.len() + 1;
        runs[number].ops.extend(later);
        for (first, edge) in ways.into_iter().filter_map(|edge| Some((edge.to?, edge))) {
            let to = *numbers.entry((onward, mlir::id(first))).or_insert_with(|| {
                runs.push(start(onward, first));
                runs.len() - 1
            });
            let handed = edge.values.into_iter().zip(mlir::operands(op).into_iter().skip(edge.first_operand)).collect();
            runs[to].ways_in += 1;
            runs[number].ways.push(Way { to, handed });
        }
    }
    runs
}

/// An op that is not understood may run any of its regions, or none.
fn into_regions<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Vec<Edge<'c, 'a>>> {
    let entries = mlir::regions(op).into_iter().filter_map(|region| mlir::blocks(region).first().copied());
    let ways = entries.map(|block| Edge::into_block(block, usize::MAX, 0)).chain([Edge::past(op)]);
    (op.region_count() > 0).then(|| ways.collect())
}
