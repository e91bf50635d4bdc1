//! PTX's shifts give zero for a count that is too large, so LLVM drops the test from `n > 63 ? 0 : x >> n`. But they
//! read only 32 bits of the count, so 2^32 shifts by nothing.
//!
//! A mask on a wider count hides the pattern, and changes no shift that is defined.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape, Side, Value};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let b = module.builder();
    for shift in module.all(&[Op::SHL, Op::LSHR, Op::ASHR]) {
        let (Shape::Int(width @ ..=64), Some(count)) = (shift.value().lane_shape(), shift.value().operand(1)) else {
            continue;
        };
        if may_exceed_32_bits(count) {
            let mask = count.llvm_type().number((width.next_power_of_two() - 1).into());
            shift.set_operand(1, b.place(Side::Before, shift).binary(Op::AND, count, mask));
        }
    }
    Ok(())
}

/// Whether the count, or what it was cut from, can have more than 32 bits.
fn may_exceed_32_bits(count: Value) -> bool {
    let is_small = |mask: Value| mask.largest().is_some_and(|mask| mask <= u32::MAX.into());
    match count.op() {
        _ if count.is_constant() => false,
        Some(Op::TRUNC | Op::ZEXT | Op::FREEZE) => count.operand(0).is_some_and(may_exceed_32_bits),
        Some(Op::AND) if count.operand(1).is_some_and(is_small) => false,
        _ => matches!(count.lane_shape(), Shape::Int(33..)),
    }
}
