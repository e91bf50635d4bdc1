//! Where a cursor builds, and whether it may.

use super::{
    builder::{Builder, Cursor},
    dialects,
    emit::Position,
    scope,
};
use crate::ffi::{blocks, mlir};
use melior::ir::{BlockLike, BlockRef, Location, Operation, OperationRef, Value};
use nvvm_model::{Error, ErrorKind, Result, plan::BLOCK_TAG};
use std::{fmt, panic};

impl<'c> Builder<'c> {
    /// A cursor in the middle of finished code.
    pub(crate) fn amid<'a>(&self, (block, before): Position<'c, 'a>, location: Location<'c>) -> Cursor<'c, 'a> {
        // Another builder may have tagged this function's blocks, and new tags must differ from those.
        let function = scope::function_of(block);
        if let Some(function) = function.filter(|op| self.0.surveyed_functions.borrow_mut().insert(mlir::id(*op))) {
            let tags = mlir::walk(function).filter_map(|op| mlir::integer(mlir::attribute(op, BLOCK_TAG)?));
            let count = &self.0.numbered_blocks;
            count.set(tags.map(|tag| tag.wrapping_add(1)).fold(count.get(), i64::max));
        }
        let mut cursor = self.at_ref(block, location);
        (cursor.before, cursor.in_the_middle) = (before, true);
        cursor
    }

    #[cfg(feature = "launch")]
    pub(crate) fn track_callers(&self) {
        self.0.tracks_callers.set(true);
    }

    pub(super) fn source_location(&self, file: &str, line: u32, column: u32) -> Location<'c> {
        Location::new(self.context(), file, line as usize, column as usize)
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    pub(super) fn with_source(&self, file: &str, line: u32, column: u32) -> Self {
        // Choose the tag first, so that both cursors have the same one.
        self.tag();
        let mut cursor = self.clone();
        cursor.location = self.builder.source_location(file, line, column);
        cursor
    }

    /// The location of an op that `caller` builds.
    #[inline]
    pub(super) fn location_for(&self, caller: &panic::Location) -> Location<'c> {
        if self.builder.0.tracks_callers.get() && self.location == Location::unknown(self.builder.context()) {
            return self.builder.source_location(caller.file(), caller.line(), caller.column());
        }
        self.location
    }

    pub(super) fn insert_op(&self, op: Operation<'c>) -> Result<OperationRef<'c, 'a>> {
        self.check_open(format_args!("`{}`", mlir::name(mlir::op_ref(&op))))?;
        self.check_visible(&mlir::operands(mlir::op_ref(&op)))?;
        Ok(mlir::insert(self.position(), op))
    }

    /// A cursor for a block of an op that this one has built.
    pub(super) fn inside(&self, block: BlockRef<'c, 'a>) -> Self {
        let mut cursor = self.at_ref(block, self.location);
        cursor.in_the_middle = self.in_the_middle;
        cursor
    }

    #[inline]
    pub(super) fn position(&self) -> Position<'c, 'a> {
        (self.block, self.before)
    }

    pub(super) fn placed(&self, error: Error) -> Error {
        error.at(mlir::source_location(self.location))
    }

    /// Fails if the block has ended, or if a closure is filling its last op. `what` is the op to be built.
    #[inline]
    pub(super) fn check_open(&self, what: impl fmt::Display) -> Result<()> {
        let has_ended = self.before.is_none() && self.block.terminator().is_some();
        if has_ended || self.builder.0.nesting.is_suspended(self.position()) {
            return Err(self.closed(&what));
        }
        Ok(())
    }

    #[cold]
    fn closed(&self, what: &dyn fmt::Display) -> Error {
        let (message, help) = match self.block.terminator().filter(|_| self.before.is_none()) {
            Some(terminator) => (
                format!("cannot build {what} after the block's terminator, `{}`", mlir::name(terminator)),
                "build it before you end the block, or use a cursor for another block",
            ),
            None => (
                format!("cannot build {what} with a cursor from outside the branch or loop that is being built"),
                "use the cursor that the closure is given",
            ),
        };
        self.placed(Error::new(ErrorKind::Ir, message).with_help(help))
    }

    #[inline]
    pub(super) fn check_visible(&self, values: &[Value<'c, '_>]) -> Result<()> {
        for &value in values {
            let home = blocks::home(value);
            let id = home.map(blocks::id).filter(|_| !self.in_the_middle);
            if id.is_none_or(|id| id != blocks::id(self.block) && id != self.seen_block.get()) {
                scope::check_visible(value, home, self.position(), self.in_the_middle)
                    .map_err(|error| self.placed(error))?;
                self.seen_block.set(id.unwrap_or_default());
            }
        }
        Ok(())
    }

    /// The number that keeps MLIR from merging this block with one that looks alike, if it could.
    /// What follows an early exit will be a block of its own, and so needs a number of its own.
    #[inline]
    pub(super) fn tag(&self) -> Option<i64> {
        let (count, exits) = (&self.builder.0.numbered_blocks, self.builder.0.nesting.exits.get());
        if let Some((tag, _)) = self.tag.get().filter(|(_, exits_then)| *exits_then == exits) {
            return tag;
        }
        let tag =
            (exits > 0 || dialects::may_be_merged(self.block)).then(|| count.replace(count.get().wrapping_add(1)));
        self.tag.set(Some((tag, exits)));
        tag
    }
}
