//! Follows a value back through choices, branches and loops, to the ops that made it.

use super::dialects::{self, BREAK, CONTINUE};
use crate::ffi::{
    blocks,
    mlir::{self, Op},
};
use melior::ir::{BlockLike, BlockRef, RegionLike, Value, block::BlockArgument, operation::OperationResult};
use smallvec::{SmallVec, smallvec};

/// Bounds the cost of one call. What lies further back is taken on trust.
const MAX_VALUES: usize = 256;

pub type Found<'c, 'a> = SmallVec<[Value<'c, 'a>; 4]>;

/// All that `value` may come from. `through` says from how many of its first operands an op's result comes.
pub fn sources<'c: 'a, 'a>(value: Value<'c, 'a>, through: impl Fn(&str) -> usize) -> Found<'c, 'a> {
    let (mut seen, mut next, mut ends): (Found, _, Found) = (smallvec![value], 0, Found::new());
    while let Some(&value) = seen.get(next).filter(|_| next < MAX_VALUES) {
        next += 1;
        match origins(value, &through) {
            Some(origins) => {
                origins.into_iter().for_each(|origin| seen.extend((!seen.contains(&origin)).then_some(origin)))
            }
            None => ends.push(value),
        }
    }
    ends
}

/// The function that a value is a parameter of, and which one it is.
pub fn parameter<'c: 'a, 'a>(value: Value<'c, 'a>) -> Option<(Op<'c, 'a>, usize)> {
    let (block, index) = argument(value)?;
    let function = block.parent_operation().filter(|op| dialects::is_function(*op))?;
    (mlir::regions(function)[0].first_block() == Some(block)).then_some((function, index))
}

pub fn argument<'c: 'a, 'a>(value: Value<'c, 'a>) -> Option<(BlockRef<'c, 'a>, usize)> {
    let index = BlockArgument::try_from(value).ok()?.argument_number();
    Some((blocks::home(value)?, index))
}

/// What one region of an `scf` op ends with, at `index`. An early exit gives nothing here.
fn handed_on<'c: 'a, 'a>(op: Op<'c, 'a>, region: usize, index: usize) -> Option<Value<'c, 'a>> {
    let end = mlir::regions(op).get(region)?.first_block()?.terminator()?;
    let is_exit = [BREAK, CONTINUE].iter().any(|mark| mlir::attribute(end, mark).is_some());
    let is_plain = matches!(mlir::name(end), dialects::YIELD | dialects::CONDITION) && !is_exit;
    mlir::operands(end).get(index).copied().filter(|_| is_plain)
}

/// One step back. `None` at an end.
fn origins<'c: 'a, 'a>(value: Value<'c, 'a>, through: impl Fn(&str) -> usize) -> Option<Vec<Value<'c, 'a>>> {
    let both = |pair: [Option<Value<'c, 'a>>; 2]| Some(pair.into_iter().flatten().collect());
    let operand = |op: Op<'c, 'a>, index: usize| mlir::operands(op).get(index).copied();
    let Some(op) = mlir::defining_op(value) else {
        let (block, index) = argument(value)?;
        let op = block.parent_operation()?;
        return match mlir::name(op) {
            dialects::FOR if index > 0 => both([operand(op, index + 2), handed_on(op, 0, index - 1)]),
            dialects::WHILE if block.parent_region() == mlir::regions(op).first().copied() => {
                both([operand(op, index), handed_on(op, 1, index)])
            }
            dialects::WHILE => both([handed_on(op, 0, index + 1), None]),
            _ => None,
        };
    };
    let index = || OperationResult::try_from(value).map_or(0, |result| result.result_number());
    match mlir::name(op) {
        "llvm.select" | "arith.select" => both([operand(op, 1), operand(op, 2)]),
        dialects::IF => both([0, 1].map(|arm| handed_on(op, arm, index()))),
        dialects::FOR => both([operand(op, index() + 3), handed_on(op, 0, index())]),
        dialects::WHILE => both([handed_on(op, 0, index() + 1), None]),
        name => Some(through(name))
            .filter(|count| *count > 0)
            .map(|count| mlir::operands(op).into_iter().take(count).collect()),
    }
}
