//! A fence, an acquire or a release orders all memory, but LLVM sums up a function by the memory that it names.
//! So it moves accesses across a call to a lock or a software barrier.
//!
//! Empty assembly that clobbers memory makes the function touch all of it.

use super::{Outcome, support::withdraw_upwards};
use crate::ffi::llvm::{Attribute, Machine, Module, Op, Ordering, Side};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let mut ordering = module.all(&[Op::FENCE, Op::LOAD, Op::STORE, Op::ATOMICRMW, Op::CMPXCHG]);
    ordering.retain(|access| access.ordering() > Ordering::Relaxed && access.function().is_used());
    for access in &ordering {
        access.add_empty_assembly(Side::Before, "~{memory}");
    }
    // An earlier run of the optimiser may have written its summary down.
    withdraw_upwards(ordering.iter().map(|access| access.function()), Attribute::NO_MEMORY);
    Ok(())
}
