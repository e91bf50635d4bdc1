//! An `atomicrmw` on part of a word becomes a loop round a `cmpxchg` of the word. If LLVM can tell that the part is
//! the word's first, but the instruction does not say so, each round works on the value of the first. An update by
//! another thread is then lost.
//!
//! An address that passes through assembly tells it nothing.

use super::{Outcome, double_rounding::BFLOAT_ARITHMETIC_SINCE, support::hidden};
use crate::ffi::llvm::{Machine, Module, Op, Shape, Side};

const HALF_SUMS_SINCE: u16 = 70;

/// These work on the word as it lies, and never shift the part out of it.
const IN_PLACE: [&str; 7] = ["xchg", "add", "sub", "and", "nand", "or", "xor"];

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    let b = module.builder();
    for atomic in module.all(&[Op::ATOMICRMW]).into_iter().filter(|atomic| atomic.alignment() < 4) {
        let ([address, value], Some(update)) = (&atomic.operands()[..], atomic.update()) else { continue };
        let is_safe = match (update, value.llvm_type().shape()) {
            ("fadd", Shape::Half) => machine.sm() >= HALF_SUMS_SINCE,
            ("fadd", Shape::BFloat) => machine.sm() >= BFLOAT_ARITHMETIC_SINCE,
            _ => IN_PLACE.contains(&update),
        };
        if !is_safe {
            atomic.set_operand(0, hidden(b.place(Side::Before, atomic), *address));
        }
    }
    Ok(())
}
