//! LLVM makes a shift of 128 bits from shifts of 64, and counts on PTX giving zero for a count of 64. If it learns
//! the count only after that, it takes the same shift to be undefined.
//!
//! A count that passes through assembly stays unknown.

use super::{Outcome, support::hidden};
use crate::ffi::llvm::{Machine, Module, Op, Shape, Side};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let b = module.builder();
    for shift in module.all(&[Op::SHL, Op::LSHR, Op::ASHR]) {
        let is_wide = matches!(shift.value().lane_shape(), Shape::Int(65..));
        let Some(count) = shift.value().operand(1).filter(|count| is_wide && !count.is_constant()) else { continue };
        let (b, ty, word) = (b.place(Side::Before, shift), count.llvm_type(), b.int(32));
        let unknown = |lane| b.cast(Op::ZEXT, hidden(b, b.resize(lane, word)), ty.lane());
        shift.set_operand(1, b.each_lane(ty, &[count], |lane| unknown(lane[0])));
    }
    Ok(())
}
