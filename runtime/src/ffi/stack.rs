//! Gives MLIR and LLVM, which recurse on their input, more stack than the caller may have.

use nvvm_model::{Error, ErrorKind, Result};
use std::{panic, thread};

const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread whose stack is large enough for MLIR.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    // Threads are costly to compile, so every caller shares one copy of that code.
    let (mut work, mut result) = (Some(work), None);
    run_on_large_stack(&mut || result = work.take().map(|work| work()))?;
    result.ok_or_else(|| Error::new(ErrorKind::Tool, "a thread ended before its work"))
}

fn run_on_large_stack(work: &mut (dyn FnMut() + Send)) -> Result<()> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Error::new(ErrorKind::Tool, format!("cannot start a thread: {error}")))?;
        thread.join().map_err(|panic| panic::resume_unwind(panic))
    })
}

struct Lent<T>(T);

// SAFETY: see `with_handles`.
unsafe impl<T> Send for Lent<T> {}

/// Like [`on_large_stack`], for work on melior's handles. It must not touch thread-local state.
pub(crate) fn with_handles<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The handles are not `Send` because two threads must not use them at once. This thread only waits.
    let work = Lent(work);
    on_large_stack(move || {
        let whole = work;
        Lent((whole.0)())
    })?
    .0
}
