//! Moves blocks and ops between regions. Nothing here frees anything, so every handle stays valid.

use super::mlir::{self, Op};
use melior::ir::{BlockLike, BlockRef, RegionLike, RegionRef, Value, ValueLike, operation::OperationLike};
use mlir_sys as sys;

pub fn id(block: BlockRef) -> usize {
    block.to_raw().ptr as usize
}

/// The block that defines a value. `None` for a result of an op that is in no block.
#[inline]
pub fn home<'c: 'a, 'a>(value: Value<'c, 'a>) -> Option<BlockRef<'c, 'a>> {
    match mlir::defining_op(value) {
        Some(op) => mlir::block_of(op),
        // SAFETY: the handle is valid, and a value that is no op's result is a block's argument.
        None => Some(unsafe { BlockRef::from_raw(sys::mlirBlockArgumentGetOwner(value.to_raw())) }),
    }
}

pub fn arguments<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> Vec<Value<'c, 'a>> {
    (0..block.argument_count()).filter_map(|index| block.argument(index).ok().map(Value::from)).collect()
}

/// Moves a block that a region owns into `region`: before one of its blocks, or else to its end.
pub fn move_block<'c>(block: BlockRef<'c, '_>, region: RegionRef<'c, '_>, before: Option<BlockRef<'c, '_>>) {
    let belongs = |before: BlockRef| id(before) != id(block) && before.parent_region() == Some(region);
    assert!(block.parent_region().is_some() && before.is_none_or(belongs));
    // SAFETY: the handles are valid. Detaching makes this the block's only owner, and it hands the block on at once.
    unsafe {
        sys::mlirBlockDetach(block.to_raw());
        match before {
            Some(before) => sys::mlirRegionInsertOwnedBlockBefore(region.to_raw(), before.to_raw(), block.to_raw()),
            None => sys::mlirRegionAppendOwnedBlock(region.to_raw(), block.to_raw()),
        }
    }
}

/// Moves the ops that follow `op` to the end of another block.
pub fn move_following<'c>(op: Op<'c, '_>, to: BlockRef<'c, '_>) {
    assert!(mlir::block_of(op).is_some_and(|own| id(own) != id(to)));
    while let Some(next) = mlir::next(op) {
        mlir::detach(next);
        // SAFETY: the handles are valid, and nothing owns the op that was just detached.
        unsafe { sys::mlirBlockAppendOwnedOperation(to.to_raw(), next.to_raw()) }
    }
}

/// Makes an op that is out of the program stop counting as a user of values, and as a way into other blocks.
pub fn sever(op: Op) {
    // SAFETY: the handles are valid, and each index is in range. Nothing is freed.
    unsafe {
        sys::mlirOperationSetOperands(op.to_raw(), 0, std::ptr::null());
        if let Some(own) = mlir::block_of(op) {
            (0..op.successor_count())
                .for_each(|index| sys::mlirOperationSetSuccessor(op.to_raw(), index as isize, own.to_raw()));
        }
    }
}

/// Moves an op, which must not hold `place`, to just before it.
pub fn move_before<'c>(op: Op<'c, '_>, place: Op<'c, '_>) {
    assert!(mlir::block_of(op).is_some() && mlir::block_of(place).is_some());
    // SAFETY: the handles are valid, and both ops are in blocks. Nothing is freed.
    unsafe { sys::mlirOperationMoveBefore(op.to_raw(), place.to_raw()) }
}
