//! LLVM writes every `atomicrmw` that PTX has as a bare `atom`, which is relaxed, and atomic for one GPU alone.
//! So a lock lets accesses out, and the host can lose an update.
//!
//! One that promises more becomes assembly with its ordering and its scope. LLVM's loops round `cmpxchg` keep both.

use super::{Outcome, missing_fences::ORDERED_SINCE};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Ordering, Scope};
use nvvm_analysis::description::atomic::{atom, is_on_chip};

const SCOPES_SINCE: u16 = 60;

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if machine.sm() < SCOPES_SINCE || !module.all(&[Op::ATOMICRMW]).into_iter().any(promises_more) {
        return Ok(());
    }
    // This leaves only the forms that PTX has, and some of them are new: `or` on a byte becomes `or` on its word.
    machine.run_passes(module, "function(atomic-expand,infer-address-spaces)")?;
    module.replace(&[Op::ATOMICRMW], |b, atomic| {
        let [address, value] = atomic.operands()[..] else { return None };
        let (update, ty) = (atomic.update().filter(|_| promises_more(atomic))?, value.llvm_type());
        // LLVM writes the exchange of 128 bits rightly, and there is no text for that.
        let (text, constraints) =
            atom(update, ty.shape().into(), address.lane_shape().into(), &qualifiers(atomic, machine))?;
        Some(b.assembly(&text, &constraints, ty, &[address, value]))
    });
    Ok(())
}

/// The ordering and the scope of an `atom`, as far as the GPU has them.
pub fn qualifiers(atomic: Instruction, machine: &Machine) -> String {
    let ordering = match atomic.ordering() {
        _ if machine.sm() < ORDERED_SINCE => "",
        Ordering::NotAtomic | Ordering::Relaxed => ".relaxed",
        Ordering::Acquire => ".acquire",
        Ordering::Release => ".release",
        Ordering::AcquireRelease | Ordering::Sequential => ".acq_rel",
    };
    let scope = match atomic.scope() {
        _ if machine.sm() < SCOPES_SINCE => "",
        Scope::Thread | Scope::Block => ".cta",
        Scope::Cluster => ".cluster",
        Scope::Device => ".gpu",
        Scope::System => ".sys",
    };
    [ordering, scope].concat()
}

fn promises_more(atomic: Instruction) -> bool {
    let is_shared = atomic.address().is_some_and(|address| is_on_chip(address.lane_shape().into()));
    atomic.ordering() > Ordering::Relaxed || atomic.scope() == Scope::System && !is_shared
}
