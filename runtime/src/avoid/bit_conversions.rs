//! LLVM converts a float to `i1` by testing whether its bits are zero, which is the wrong way round. From sm_90 on it
//! also converts a signed `true` to a `bf16` of +1.
//!
//! A comparison and a `select` give the same values.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape, Test};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::SITOFP], |b, conversion| {
        let ty = conversion.value().llvm_type();
        let bit = conversion.value().operand(0).filter(|from| from.lane_shape() == Shape::Int(1))?;
        (ty.lane().shape() == Shape::BFloat).then(|| b.select(bit, ty.real(-1.0), ty.zero()))
    });
    module.replace(&[Op::FPTOSI, Op::FPTOUI, Op::CALL], |b, conversion| {
        let float = conversion.value().operand(0).filter(|_| conversion.value().lane_shape() == Shape::Int(1))?;
        let (test, limit) = match (conversion.op(), conversion.intrinsic().as_deref()) {
            (Op::FPTOSI, _) | (_, Some("llvm.fptosi.sat")) => (Test::AtMost, -1.0),
            (Op::FPTOUI, _) | (_, Some("llvm.fptoui.sat")) => (Test::AtLeast, 1.0),
            _ => return None,
        };
        Some(b.compare(float, test, float.llvm_type().real(limit)))
    });
    Ok(())
}
