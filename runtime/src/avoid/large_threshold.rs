//! To compare a rounded `bf16` with a constant, the optimiser compares the `f32` with the midpoint between that constant
//! and its neighbour. From 2^127 on, their sum overflows, so `x >= 3e38` becomes `x == infinity`.
//!
//! A fence stands before each comparison that may turn out to be such a one, while the optimiser runs.

use super::{Outcome, support::fence_operand};
use crate::ffi::llvm::{Machine, Module, Op, Shape, Value};

/// Below this, a constant and its neighbour have a finite sum.
const LARGE: f64 = (1u128 << 126) as f64;

pub fn add_fences(module: &mut Module, _: &Machine) -> Outcome {
    if !module.all(&[Op::FPTRUNC]).iter().any(|rounding| rounding.value().lane_shape() == Shape::BFloat) {
        return Ok(());
    }
    let b = module.builder();
    let is_safe = |operand: &Value| operand.real().is_some_and(|real| real.abs() < LARGE || !real.is_finite());
    for comparison in module.all(&[Op::FCMP]) {
        let orders = comparison.float_test().is_some_and(|test| test[1..].starts_with(['g', 'l']));
        if orders && !comparison.operands().iter().any(is_safe) {
            (0..2).for_each(|side| fence_operand(&b, comparison, side));
        }
    }
    Ok(())
}
