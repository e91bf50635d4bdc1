//! A `bf16` has fewer digits than an `f16`, so the optimiser takes it to fit one. Arithmetic on widened `bf16` whose
//! result becomes an `f16` is then done in `f16`, where the operands overflow or vanish.
//!
//! A fence stands before each rounding to `f16`, in a module that widens a `bf16`.

use super::{Outcome, support::fence_operand};
use crate::ffi::llvm::{Machine, Module, Op, Shape};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let (b, widenings) = (module.builder(), module.all(&[Op::FPEXT]));
    if !widenings
        .iter()
        .filter_map(|widening| widening.value().operand(0))
        .any(|from| from.lane_shape() == Shape::BFloat)
    {
        return Ok(());
    }
    for rounding in module.all(&[Op::FPTRUNC]).into_iter().filter(|one| one.value().lane_shape() == Shape::Half) {
        fence_operand(&b, rounding, 0);
    }
    Ok(())
}
