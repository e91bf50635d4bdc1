//! The code generator rounds to nearest, whatever mode a constrained intrinsic names. It cannot narrow an `f64` by one
//! at all.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape, Type};
use nvvm_model::rounding::Direction;

const CONSTRAINED: &str = "llvm.experimental.constrained.";

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    let mut outcome = Ok(());
    module.replace(&[Op::CALL], |b, call| {
        let intrinsic = call.intrinsic()?;
        let name = intrinsic.strip_prefix(CONSTRAINED).or((intrinsic == "llvm.fptrunc.round").then_some("fptrunc"))?;
        let (mut values, ty) = (call.operands(), call.value().llvm_type());
        let mode = values.iter().filter_map(|value| value.metadata_text()).find(|text| text.starts_with("round."))?;
        values.retain(|value| value.metadata_text().is_none());
        let direction = match mode.as_str() {
            "round.downward" => Direction::Down,
            "round.upward" => Direction::Up,
            "round.towardzero" => Direction::TowardZero,
            "round.tonearestaway" => Direction::NearestAway,
            _ => return (name == "fptrunc").then(|| b.cast(Op::FPTRUNC, values[0], ty)),
        };
        let (to, from) = (type_name(ty, name), type_name(values[0].llvm_type(), name));
        let assembly = match name {
            "fptrunc" | "sitofp" | "uitofp" => direction.conversion(&to, &from, machine.sm()),
            "fadd" | "fsub" | "fmul" | "fdiv" => direction.arithmetic(&name[1..], &to, 2),
            "fma" | "fmuladd" => direction.arithmetic("fma", &to, 3),
            "sqrt" => direction.arithmetic(name, &to, 1),
            _ => None,
        };
        let Some((text, constraints)) = assembly else {
            outcome = Err(format!("the GPU has no `{name}` from {from} to {to} that rounds as `{mode}` says"));
            return None;
        };
        Some(b.each_lane(ty, &values, |lanes| b.assembly(&text, &constraints, ty.lane(), lanes)))
    });
    outcome
}

/// PTX's name for one lane. The operation tells an integer's sign.
fn type_name(ty: Type, operation: &str) -> String {
    match ty.lane().shape() {
        Shape::Half => "f16".into(),
        Shape::BFloat => "bf16".into(),
        Shape::Float => "f32".into(),
        Shape::Double => "f64".into(),
        Shape::Int(bits) => format!("{}{bits}", if operation == "uitofp" { 'u' } else { 's' }),
        _ => "this type".into(),
    }
}
