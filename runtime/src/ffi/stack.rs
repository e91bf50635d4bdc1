//! Gives MLIR and LLVM, which recurse on their input, more stack than the caller may have.

use corosensei::stack::DefaultStack;
use nvvm_model::{Error, ErrorKind, Result};

const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a stack that is large enough for MLIR. It stays on this thread, so it may use melior's handles.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> Result<T> {
    let stack = DefaultStack::new(STACK_BYTES)
        .map_err(|error| Error::new(ErrorKind::Tool, format!("cannot reserve a stack for MLIR: {error}")))?;
    Ok(corosensei::on_stack(stack, work))
}

/// [`on_large_stack`] for work that can fail.
pub fn with_handles<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    on_large_stack(work)?
}
