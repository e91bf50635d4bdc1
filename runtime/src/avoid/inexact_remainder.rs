//! LLVM writes `frem` as `a - trunc(a / b) * b`, which is wrong once the quotient is rounded: 1e10 % 3 is not 1.
//!
//! libdevice's `fmod` is exact, and so is a 16-bit remainder that is computed in `f32`.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::FREM], |b, remainder| {
        let ty = remainder.value().llvm_type();
        let (function, wide) = match ty.lane().shape() {
            Shape::Half | Shape::BFloat | Shape::Float => ("__nv_fmodf", b.float()),
            Shape::Double => ("__nv_fmod", ty.lane()),
            _ => return None,
        };
        Some(b.each_lane(ty, &remainder.operands(), |operands| {
            let operands = Vec::from_iter(operands.iter().map(|operand| b.cast(Op::FPEXT, *operand, wide)));
            b.cast(Op::FPTRUNC, b.call(function, wide, &operands).value(), ty.lane())
        }))
    });
    Ok(())
}
