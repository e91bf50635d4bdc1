//! Gives each request to a worker a new context, and makes and frees those between requests.
//!
//! One context cannot serve two, since they may give one name to different structs.

use crate::{build::builder, ffi::mlir::Ctx};
use melior::Context;
use std::cell::Cell;

thread_local! {
    static FRESH: Cell<Option<Context>> = const { Cell::new(None) };
    static USED: Cell<Option<Context>> = const { Cell::new(None) };
}

fn new_context() -> Context {
    let context = builder::context();
    // A dump may have attributes of its compiler's own dialects.
    context.set_allow_unregistered_dialects(true);
    Ctx::new(&context).register_translations();
    context
}

pub fn with_context<T>(work: impl FnOnce(&Context) -> T) -> T {
    let context = FRESH.take().unwrap_or_else(new_context);
    let result = work(&context);
    USED.set(Some(context));
    result
}

pub fn renew() {
    if USED.take().is_some() {
        FRESH.set(Some(new_context()));
    }
}
