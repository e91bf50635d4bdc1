//! Reads the calls that name an intrinsic. Imported LLVM IR has these in place of the dialect's ops.

use super::Reader;
use crate::{
    build::{dialects, value::type_of},
    ffi::mlir::{self, Op},
};
use nvvm_analysis::intrinsic::Intrinsic;
use std::rc::Rc;

/// The assembly that must take the place of a call. Both texts are quoted.
pub struct Replacement {
    pub text: String,
    pub constraints: String,
    pub has_side_effects: bool,
}

impl<'c> Reader<'c> {
    /// What is known of the intrinsic that `op` calls, unless that is just how a definition lowers.
    pub(crate) fn intrinsic(&self, op: Op<'c, '_>) -> Option<Rc<Intrinsic>> {
        let name = match mlir::name(op) {
            dialects::CALL => mlir::attribute(op, "callee")?,
            dialects::CALL_INTRINSIC => mlir::attribute(op, "intrin")?,
            _ => return None,
        };
        let identify = || Intrinsic::identify(&self.registry, &mlir::text(name)?).map(Rc::new);
        let known = self.called.borrow_mut().entry(mlir::attribute_id(name)).or_insert_with(identify).clone();
        known.filter(|_| self.matched(op).is_none())
    }

    pub(crate) fn replacement(&self, op: Op<'c, '_>) -> Option<Replacement> {
        let known = self.intrinsic(op)?;
        let gives_address = mlir::each_result(op).any(|result| type_of(result).space().is_some());
        let operands = Vec::from_iter(mlir::operands(op).into_iter().map(type_of));
        let [text, constraints] = known.replacement(&operands, gives_address)?;
        Some(Replacement { text, constraints, has_side_effects: known.effects.needs_side_effects() })
    }
}
