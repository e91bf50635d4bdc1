//! Where no instruction has an ordering or a scope, LLVM drops it or crashes. That is every ordering below sm_70,
//! `seq_cst` on an `atomicrmw`, and the scope of a single thread.
//!
//! Fences give the ordering, and the next wider scope stands in for one that the GPU lacks.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Ordering, Scope, Side};

/// From here on an access can acquire and release by itself.
pub const ORDERED_SINCE: u16 = 70;
const CLUSTERS_SINCE: u16 = 90;

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    let b = module.builder();
    for access in module.all(&[Op::FENCE, Op::LOAD, Op::STORE, Op::ATOMICRMW, Op::CMPXCHG]) {
        let ordering = access.ordering();
        if ordering == Ordering::NotAtomic {
            continue;
        }
        let scope = match access.scope() {
            Scope::Thread => Scope::Block,
            Scope::Cluster if machine.sm() < CLUSTERS_SINCE => Scope::Device,
            known => known,
        };
        access.set_scope(scope);
        if access.op() != Op::FENCE && machine.sm() < ORDERED_SINCE {
            access.set_ordering(Ordering::Relaxed);
            for (side, is_needed) in [(Side::Before, ordering.releases()), (Side::After, ordering.acquires())] {
                if is_needed {
                    b.place(side, access).fence(Ordering::Sequential, scope);
                }
            }
        } else if access.op() == Op::ATOMICRMW && ordering == Ordering::Sequential {
            access.set_ordering(Ordering::AcquireRelease);
            b.place(Side::Before, access).fence(Ordering::Sequential, scope);
        }
    }
    Ok(())
}
