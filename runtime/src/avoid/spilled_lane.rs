//! LLVM converts a float to a narrow unsigned integer in a wider register, and takes the spare bits to be zero. Those of
//! a lane that is out of range are not, and they reach its neighbours when the lanes are packed.
//!
//! The conversion is to the register's width, and its result is cut.

use super::{Outcome, support::destinations};
use crate::ffi::llvm::{Machine, Module, Op, Shape};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::FPTOUI], |b, conversion| {
        let (value, ty) = (conversion.value(), conversion.value().llvm_type());
        let Shape::Int(bits @ ..64) = value.lane_shape() else { return None };
        let (float, register) = (value.operand(0)?, bits.next_power_of_two().max(16));
        let becomes_lane = || {
            let users = destinations(value, &[Op::SELECT, Op::PHI, Op::AND, Op::OR, Op::XOR, Op::LSHR, Op::ZEXT]);
            users.iter().any(|(user, _)| user.op() == Op::INSERTELEMENT)
        };
        (bits < register && (ty != ty.lane() || becomes_lane()))
            .then(|| b.cast(Op::TRUNC, b.cast(Op::FPTOUI, float, ty.with_lane(b.int(register))), ty))
    });
    Ok(())
}
