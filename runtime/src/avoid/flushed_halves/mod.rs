//! In a function that flushes subnormal `f32` to zero, LLVM flushes `f16` and `bf16` too. It even writes `.ftz` on
//! `bf16` instructions that have no such form.
//!
//! There, arithmetic on 16-bit floats becomes assembly.

mod unflushed;

use super::{
    Outcome,
    support::{flushes, flushes_floats, is_16_bit_float},
};
use crate::ffi::llvm::{Builder, Instruction, Machine, Module, Op, Shape, Value};
use unflushed::Unflushed;

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if !module.functions().any(flushes_floats) {
        return Ok(());
    }
    module.replace(&[Op::CALL], lane_by_lane);
    let ops = [Op::FADD, Op::FSUB, Op::FMUL, Op::FDIV, Op::FNEG, Op::FCMP, Op::FPEXT, Op::FPTRUNC, Op::CALL];
    module.replace(&ops, |b, old| {
        let narrow = if old.op() == Op::FPTRUNC { old.value() } else { *old.operands().first()? };
        let is_wanted =
            || narrow.lane_shape() == Shape::Half && flushes(old.function(), "denormal-fp-math") == Some(true);
        if !is_16_bit_float(narrow) || !flushes_floats(old.function()) || is_wanted() {
            return None;
        }
        Unflushed { b, old, is_bfloat: narrow.lane_shape() == Shape::BFloat, sm: machine.sm() }.write()
    });
    Ok(())
}

/// Spells out a reduction, which the code generator would otherwise turn into arithmetic.
fn lane_by_lane<'m>(b: &Builder<'m>, call: Instruction<'m>) -> Option<Value<'m>> {
    let name = call.intrinsic().filter(|_| is_16_bit_float(call.value()) && flushes_floats(call.function()))?;
    let (kind, mut operands) = (name.strip_prefix("llvm.vector.reduce.f")?, call.operands());
    let vector = operands.pop()?;
    let lanes = (0..vector.llvm_type().parts()).map(|lane| b.part(vector, lane));
    operands.into_iter().chain(lanes).reduce(|x, y| match kind {
        "add" => b.binary(Op::FADD, x, y),
        "mul" => b.binary(Op::FMUL, x, y),
        "min" | "max" => b.intrinsic(&format!("llvm.{kind}num"), &[x.llvm_type()], &[x, y]).value(),
        _ => b.intrinsic(&format!("llvm.{kind}"), &[x.llvm_type()], &[x, y]).value(),
    })
}
