//! LLVM cannot compare addresses in two address spaces, so it deletes a long `memmove` from one to another.
//!
//! Both addresses become generic. LLVM writes the loop before it works their spaces out again.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op};
use nvvm_model::op::Space;

/// Up to this length a move is written as loads and stores, which need no comparison.
const UNROLLED_BYTES: u64 = 64;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::CALL], |b, call| {
        call.intrinsic().filter(|name| name == "llvm.memmove")?;
        let [to, from, bytes, volatile] = call.operands()[..] else { return None };
        if to.llvm_type() == from.llvm_type() || bytes.number().is_some_and(|bytes| bytes <= UNROLLED_BYTES) {
            return None;
        }
        // LLVM's loop moves single bytes, whatever the alignment.
        let generic = |address| (b.cast(Op::ADDRSPACECAST, address, b.pointer(Space::Generic as u32)), 1);
        Some(b.move_bytes(generic(to), generic(from), bytes, !volatile.is_zero()))
    });
    Ok(())
}
