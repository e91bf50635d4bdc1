//! Cursors in the middle of finished code. Finding their place takes reading the op's guards.

use super::Reader;
use crate::{
    build::builder::{Builder, Cursor},
    ffi::mlir::{self, Op},
};
use melior::ir::{OperationRef, operation::OperationLike};
use nvvm_model::{Error, ErrorKind, Result};

impl<'c> Builder<'c> {
    /// A cursor that inserts before `op` and its guards. New ops get `op`'s location.
    ///
    /// The cursor must not be used once `op`, or a guard of it, has been removed.
    pub fn before<'a>(&self, op: OperationRef<'c, 'a>, reader: &Reader<'c>) -> Result<Cursor<'c, 'a>> {
        self.beside(op, reader, |[first, _]| Some(first))
    }

    /// A cursor that inserts after `op` and its guards. New ops get `op`'s location.
    ///
    /// The cursor must not be used once the op that follows them has been removed.
    pub fn after<'a>(&self, op: OperationRef<'c, 'a>, reader: &Reader<'c>) -> Result<Cursor<'c, 'a>> {
        self.beside(op, reader, |[_, last]| mlir::next(last))
    }

    /// `next` picks the op that new ones go before, from the ends of `op` with its guards.
    fn beside<'a>(
        &self,
        op: Op<'c, 'a>,
        reader: &Reader<'c>,
        next: impl FnOnce([Op<'c, 'a>; 2]) -> Option<Op<'c, 'a>>,
    ) -> Result<Cursor<'c, 'a>> {
        let block = mlir::block_of(op).ok_or_else(|| {
            let error = Error::new(ErrorKind::Ir, format!("`{}` is in no block", mlir::name(op)));
            error.with_help("put it in a block first").at(mlir::place(op))
        })?;
        Ok(self.amid((block, next(reader.extent(block, op))), op.location()))
    }
}
