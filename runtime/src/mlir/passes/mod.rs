//! Passes driven by the declared effects.

mod cse;
mod dce;
mod dominance;

use super::{
    raw::{self, Op},
    read::{Guarded, Reader},
    repair, upstream,
};
use crate::registry::Registry;
use melior::{
    ir::{OperationRef, operation::OperationLike, r#type::TypeId},
    pass::{ExternalPass, Pass, create_external},
};

/// MLIR tells passes apart by an aligned address.
#[repr(align(8))]
struct PassId(#[allow(dead_code)] u8);

fn pass(id: &'static PassId, name: &str, summary: &str, registry: &Registry, run: fn(Op, &Registry) -> bool) -> Pass {
    let registry = registry.clone();
    let run = move |op: OperationRef, pass: ExternalPass| {
        if !run(op, &registry) {
            pass.signal_failure();
        }
    };
    create_external(run, TypeId::create(id), name, name, summary, "", &[])
}

/// Merges identical ops where their effects allow, and removes the spare one's guards.
///
/// An op is merged only with one that dominates it. One that reads memory or is convergent is
/// merged only within its block, and not across a conflicting write.
pub fn cse_pass(registry: &Registry) -> Pass {
    static ID: PassId = PassId(0);
    pass(&ID, "nvvm-cse", "Merges ops by their declared effects", registry, |op, registry| {
        cse::run(op, &Reader::new(registry));
        true
    })
}

/// Removes unused ops where their effects allow, with their guards.
pub fn dce_pass(registry: &Registry) -> Pass {
    static ID: PassId = PassId(1);
    pass(&ID, "nvvm-dce", "Removes unused ops by their declared effects", registry, |op, registry| {
        dce::run(op, &Reader::new(registry));
        true
    })
}

/// [`harden`](crate::harden) as a pass. Run it on a module, since it may add a declaration.
pub fn harden_pass(registry: &Registry) -> Pass {
    static ID: PassId = PassId(2);
    pass(&ID, "nvvm-harden", "Adds the guards and flags that ops need", registry, |op, registry| {
        upstream::is_module(op) && repair::harden_op(op, &Reader::new(registry)).is_ok()
    })
}

fn is_unused(op: Op) -> bool {
    raw::results(op).into_iter().all(|result| raw::users(result).next().is_none())
}

/// Removes the guards behind an op, one of which may use its result.
///
/// # Safety
/// No handle to those guards may be used again.
unsafe fn erase_guards_without_results(guarded: &mut Guarded) {
    for guard in guarded.guards.extract_if(.., |guard| guard.result_count() == 0) {
        // SAFETY: it has no result to use, and has just left the only list that holds it.
        unsafe { raw::erase(guard) };
    }
}

/// Removes an op and its guards.
///
/// # Safety
/// The op's results must be unused, and no handle to it or its guards may be used again.
unsafe fn erase(mut guarded: Guarded) {
    // SAFETY: the caller vouches for the op; what is left after it is an anchor, tested for uses.
    unsafe {
        erase_guards_without_results(&mut guarded);
        raw::erase(guarded.op);
        guarded.guards.into_iter().filter(|anchor| is_unused(*anchor)).for_each(|anchor| raw::erase(anchor));
    }
}
