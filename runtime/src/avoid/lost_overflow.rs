//! The optimiser takes an integer with few significant bits to fit a float exactly, however large it is. So where 2^20
//! becomes an `f16` and is widened again, it gives 2^20 for infinity.
//!
//! A fence stands before each widening of a type that an integer may overflow, while the optimiser runs.

use super::{Outcome, support::fence_operand};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Shape};

pub fn add_fences(module: &mut Module, _: &Machine) -> Outcome {
    // The optimiser makes conversions of integers from those of floats.
    let conversions = module.all(&[Op::SITOFP, Op::UITOFP, Op::FPTRUNC]);
    let makes_half = conversions.iter().any(|cast| cast.value().lane_shape() == Shape::Half);
    let may_overflow_any = conversions.iter().any(|cast| matches!(source(*cast), Some(Shape::Int(129..))));
    let b = module.builder();
    for widening in module.all(&[Op::FPEXT]) {
        if may_overflow_any || makes_half && source(widening) == Some(Shape::Half) {
            fence_operand(&b, widening, 0);
        }
    }
    Ok(())
}

fn source(cast: Instruction<'_>) -> Option<Shape<'_>> {
    cast.value().operand(0).map(|from| from.lane_shape())
}
