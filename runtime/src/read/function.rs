//! Reads a function's body to learn whether it is convergent.

use super::Reader;
use crate::{
    build::{
        api::{Fits, Parameters},
        builder::Cursor,
        calls::Function,
        dialects,
        function::FunctionBuilder,
        typed::{Helper, HelperBuilder},
    },
    ffi::mlir::{self, Op},
};
use melior::ir::Value;
use nvvm_model::Result;

pub fn is_convergent<'c>(op: Op<'c, '_>, reader: &Reader<'c>) -> bool {
    match reader.foreign_assembly(op) {
        Some(assembly) => assembly.all_effects.is_convergent(),
        None => match reader.matched(op) {
            Some(found) => found.effects().is_convergent(),
            None => {
                dialects::is_convergent(op) || reader.intrinsic(op).is_some_and(|known| known.effects.is_convergent())
            }
        },
    }
}

/// Whether a function holds a convergent op, or a call that says it is convergent.
pub fn holds_convergent_op<'c>(function: Op<'c, '_>, reader: &Reader<'c>) -> bool {
    mlir::walk(function).any(|op| is_convergent(op, reader))
}

impl<'m, 'c> FunctionBuilder<'m, 'c> {
    /// Declares the function. `body` fills it and gives the value to return, if any. The function
    /// is convergent if its contents are. On an error the module is left without it.
    pub fn body(
        self,
        body: impl FnOnce(&Cursor<'c, 'm>, &[Value<'c, 'm>]) -> Result<Option<Value<'c, 'm>>>,
    ) -> Result<Function> {
        self.finish(body, |function, registry| holds_convergent_op(function, &Reader::new(registry)))
    }
}

impl<'m, 'c, P: Parameters, R: Parameters> HelperBuilder<'m, 'c, P, R> {
    /// Declares the helper. `body` fills it, given a cursor and the parameters, and gives the results.
    /// The helper is convergent if its contents are. On an error the module is left without it.
    pub fn body<T: Fits<'c, 'm, R::Values<'c, 'm>>>(
        self,
        body: impl FnOnce(&Cursor<'c, 'm>, P::Values<'c, 'm>) -> Result<T>,
    ) -> Result<Helper<P, R>> {
        self.finish(body, |function, registry| holds_convergent_op(function, &Reader::new(registry)))
    }
}
