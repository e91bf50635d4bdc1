//! Numbers the blocks whose ops must not be merged with their like in another block.
//!
//! MLIR's rewriter makes one block of two that look alike, whatever the ops do. Two arms of a lane
//! test would then run one convergent op together. An attribute that differs prevents it.

use crate::{
    build::{dialects, emit::Prepared},
    ffi::mlir::{self, Ctx, Op},
    read::{Reader, is_convergent},
};
use melior::ir::operation::OperationLike;
use nvvm_model::{
    Result,
    plan::{BLOCK_TAG, Plan},
};
use rustc_hash::FxHashMap;
use std::mem;

/// Tags each such op that has no number, or has that of another block. Gives how many it changed.
pub fn add<'c>(root: Op<'c, '_>, reader: &Reader<'c>) -> Result<usize> {
    let (holder, mut wanting) = (Prepared::new(Ctx::of(root), &Plan::tag_holder())?, Vec::<Vec<Op>>::new());
    for block in mlir::all_blocks(root).into_iter().filter(|block| dialects::may_be_merged(*block)) {
        let (mut ops, mut has_holder) = (Vec::new(), false);
        for op in Vec::from_iter(mlir::ops(block).filter(|op| needs_tag(*op, reader))) {
            if !Plan::needs_tag_holder(mlir::name(op), op.result_count()) {
                has_holder |= dialects::is_tag_holder(op);
                ops.push(op);
            } else if !mem::take(&mut has_holder) {
                ops.push(mlir::insert((block, Some(op)), holder.create_first(op.location())));
            }
        }
        wanting.push(ops);
    }
    let tag = |op: &Op| mlir::attribute(*op, BLOCK_TAG).and_then(mlir::integer);
    let mut last = wanting.iter().flatten().filter_map(tag).max().unwrap_or(0);
    let (mut owners, mut changes) = (FxHashMap::<i64, usize>::default(), 0);
    for (block, ops) in wanting.iter().enumerate() {
        let mut fresh = None;
        for op in ops.iter().filter(|op| tag(op).is_none_or(|number| *owners.entry(number).or_insert(block) != block)) {
            let number = *fresh.get_or_insert_with(|| {
                last = last.wrapping_add(1);
                last
            });
            mlir::set_attribute(*op, BLOCK_TAG, Ctx::of(root).number(number));
            changes += 1;
        }
    }
    Ok(changes)
}

fn needs_tag<'c>(op: Op<'c, '_>, reader: &Reader<'c>) -> bool {
    if op.region_count() > 0 {
        return false;
    }
    let takes_immediate = |constraints: &str| constraints.split(',').any(|constraint| matches!(constraint, "n" | "i"));
    is_convergent(op, reader)
        || match reader.matched(op) {
            Some(found) => found.variant.needs_block_tag(&found.variant.op.lowerings[found.lowering]),
            None => {
                mlir::name(op) == dialects::CALL_INTRINSIC
                    || mlir::text_of(op, "constraints").is_some_and(|constraints| takes_immediate(&constraints))
            }
        }
}
