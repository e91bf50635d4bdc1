//! Removes ops without leaving a dangling handle.

use super::mlir::{self, Op};
use melior::ir::{Attribute, Identifier, ValueLike, operation::OperationLike};
use mlir_sys as sys;

/// Ops that a pass has removed. They are freed when this is dropped, so a pass makes it before any
/// list of ops, and the handles in those lists stay valid throughout.
#[derive(Default)]
pub struct Trash(Vec<sys::MlirOperation>);

impl Trash {
    /// Takes an op out of its block, unless something still uses it or it is in none. True if it did.
    pub fn discard(&mut self, op: Op) -> bool {
        let is_free = mlir::block_of(op).is_some() && mlir::is_unused(op);
        if is_free {
            // SAFETY: the handle is valid. Without operands the op no longer counts as anything's user.
            unsafe { sys::mlirOperationSetOperands(op.to_raw(), 0, std::ptr::null()) };
            mlir::detach(op);
            self.0.push(op.to_raw());
        }
        is_free
    }

    /// Puts an op with the same operands and result types in the place of `old`, and discards that.
    pub fn replace<'c>(&mut self, old: Op<'c, '_>, name: &str, attributes: &[(Identifier<'c>, Attribute<'c>)]) {
        let Some(block) = mlir::block_of(old) else { return };
        let types: Vec<_> = mlir::each_result(old).map(|result| result.r#type()).collect();
        let new = mlir::create(old.location(), name, &mlir::operands(old), attributes, &types);
        let new = mlir::insert((block, Some(old)), new);
        mlir::each_result(old).zip(mlir::each_result(new)).for_each(|(old, new)| mlir::replace_uses(old, new));
        self.discard(old);
    }
}

impl Drop for Trash {
    fn drop(&mut self) {
        // SAFETY: each op is detached, unused and listed once, so this is its only owner.
        self.0.iter().for_each(|op| unsafe { sys::mlirOperationDestroy(*op) });
    }
}
