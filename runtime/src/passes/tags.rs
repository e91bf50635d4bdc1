//! Numbers the blocks whose ops must not be merged with their like in another block.
//!
//! MLIR's rewriter makes one block of two that look alike, whatever the ops do. Two arms of a lane
//! test would then run one convergent op together. An attribute that differs prevents it.

use crate::{
    build::dialects,
    ffi::mlir::{self, Ctx, Op},
    read::{Reader, is_convergent},
};
use melior::ir::operation::OperationLike;
use nvvm_model::plan::BLOCK_TAG;
use rustc_hash::FxHashMap;

/// Tags each such op that has no number, or has that of another block. Gives how many it changed.
pub fn add<'c>(root: Op<'c, '_>, reader: &Reader<'c>) -> usize {
    let blocks = mlir::all_blocks(root).into_iter().filter(|block| dialects::may_be_merged(*block));
    let wanting: Vec<Vec<Op>> =
        blocks.map(|block| mlir::ops(block).filter(|op| needs_tag(*op, reader)).collect()).collect();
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
    changes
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
                mlir::name(op) == "llvm.call_intrinsic"
                    || mlir::text_of(op, "constraints").is_some_and(|constraints| takes_immediate(&constraints))
            }
        }
}
