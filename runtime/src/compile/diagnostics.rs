//! Turns what MLIR reports into errors.

use crate::{
    build::dialects,
    ffi::{
        mlir::{Ctx, Op},
        running,
    },
};
use melior::{
    Context,
    ir::{Module, operation::OperationLike},
};
use nvvm_model::{Error, ErrorKind, Result};

/// Runs `work`, and turns its failure into the first error that MLIR reported.
pub fn diagnosed<T>(context: Ctx, work: impl FnOnce() -> Option<T>) -> Result<T> {
    match context.catching_errors(work) {
        (Some(result), _) => Ok(result),
        (None, Some((message, place))) => Err(Error::new(ErrorKind::Ir, message).at(place)),
        (None, None) => Err(Error::new(ErrorKind::Ir, "MLIR failed, and did not say why")),
    }
}

/// Parses and verifies text.
pub fn parsed<'c>(context: &'c Context, text: &[u8]) -> Result<Module<'c>> {
    diagnosed(Ctx::new(context), || running::parse_module(context, text))
}

pub fn verify(op: Op) -> Result<()> {
    diagnosed(Ctx::of(op), || op.verify().then_some(()))
}

/// Like [`parsed`]. If MLIR's own target check refuses the text, it is parsed again with that switched off.
pub fn parsed_for_any_target<'c>(context: &'c Context, text: &str) -> Result<Module<'c>> {
    parsed(context, text.as_bytes()).or_else(|error| match dialects::without_target_check(text) {
        unchecked if unchecked == text => Err(error),
        unchecked => parsed(context, unchecked.as_bytes()),
    })
}
