//! Where control goes from a branch or an `scf` op, and which values it takes along.

use crate::ffi::mlir::{self, Op};
use melior::ir::{BlockLike, BlockRef, RegionLike, Value, operation::OperationLike};

/// One way on from an op.
pub struct Edge<'c, 'a> {
    /// The op that runs next.
    pub to: Option<Op<'c, 'a>>,
    /// The values that get new contents, from the op's operands starting at `first_operand`.
    pub values: Vec<Value<'c, 'a>>,
    pub first_operand: usize,
}

impl<'c: 'a, 'a> Edge<'c, 'a> {
    /// Into a block, whose first `skipped` arguments come from no operand.
    pub fn into_block(block: BlockRef<'c, 'a>, skipped: usize, first_operand: usize) -> Self {
        let arguments = (skipped..block.argument_count()).filter_map(|index| block.argument(index).ok());
        Self { to: block.first_operation(), values: arguments.map(Value::from).collect(), first_operand }
    }

    /// To the op after `op`, with no value.
    pub fn past(op: Op<'c, 'a>) -> Self {
        Self { to: mlir::next(op), values: Vec::new(), first_operand: 0 }
    }

    /// Out of `op`, giving its results.
    pub fn out_of(op: Op<'c, 'a>, first_operand: usize) -> Self {
        Self { to: mlir::next(op), values: mlir::results(op), first_operand }
    }
}

/// The ways on from `op`. `None` for an op that only leads to the next, or whose regions are not understood.
pub fn edges<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Vec<Edge<'c, 'a>>> {
    let enter = |owner: Op<'c, 'a>, region: usize, skipped: usize, first_operand: usize| {
        Some(Edge::into_block(mlir::regions(owner).get(region)?.first_block()?, skipped, first_operand))
    };
    Some(match mlir::name(op) {
        "scf.if" | "scf.index_switch" | "scf.execute_region" => {
            let arm = |region: usize| enter(op, region, 0, 0).unwrap_or_else(|| Edge::out_of(op, 0));
            (0..op.region_count()).map(arm).collect()
        }
        // Its bounds and step come before the carried values, and its counter is the first argument.
        "scf.for" => vec![enter(op, 0, 1, 3)?, Edge::out_of(op, 3)],
        "scf.while" => vec![enter(op, 0, 0, 0)?],
        "scf.condition" => vec![enter(mlir::parent(op)?, 1, 0, 1)?, Edge::out_of(mlir::parent(op)?, 1)],
        "scf.yield" => {
            let owner = mlir::parent(op)?;
            match mlir::name(owner) {
                "scf.for" => vec![enter(owner, 0, 1, 0)?, Edge::out_of(owner, 0)],
                "scf.while" => vec![enter(owner, 0, 0, 0)?],
                "scf.if" | "scf.index_switch" | "scf.execute_region" => vec![Edge::out_of(owner, 0)],
                _ => return None,
            }
        }
        _ if op.successor_count() > 0 => branches(op)?,
        _ => return None,
    })
}

/// A branch's last operands are the arguments of each of its successors in turn.
fn branches<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Vec<Edge<'c, 'a>>> {
    let mut end = op.operand_count();
    let edge = |index: usize| {
        let block = op.successor(index).ok()?;
        end = end.checked_sub(block.argument_count())?;
        Some(Edge::into_block(block, 0, end))
    };
    (0..op.successor_count()).rev().map(edge).collect()
}
