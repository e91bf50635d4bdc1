//! LLVM widens `x << 31` that cannot overflow as a product with 2^31, which as an `i32` is negative. So -1 gives +2^31.
//!
//! It does so only for a shift that is marked `nsw`.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    for shift in module.all(&[Op::SHL]) {
        let (Shape::Int(width), Some(count)) = (shift.value().lane_shape(), shift.value().operand(1)) else { continue };
        // The code generator may still find a count to be constant.
        if count.largest().is_none_or(|count| count >= u64::from(width) - 1) {
            shift.allow_signed_wrap();
        }
    }
    Ok(())
}
