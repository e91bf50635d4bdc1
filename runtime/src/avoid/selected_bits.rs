//! The code generator turns `x < y ? x : y` into `min`, which gives -0 where the `select` gives +0. It also drops a
//! `select` that puts a NaN of its own in place of a square root's.
//!
//! It sees neither pattern in a `select` of integers.

use super::Outcome;
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Value};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    module.replace(&[Op::SELECT], |b, select| {
        let [test, then, otherwise] = select.operands()[..] else { return None };
        let (comparison, ty) = (test.instruction().filter(|test| test.op() == Op::FCMP)?, then.llvm_type());
        let is_at_risk = may_mistake_zero(comparison, then, otherwise) && !select.may_ignore_zero_signs();
        (is_at_risk || replaces_root(then, otherwise)).then(|| {
            let bits = ty.with_lane(b.int(layout.bits(ty.lane()) as u32));
            let [then, otherwise] = [then, otherwise].map(|arm| b.cast(Op::BITCAST, arm, bits));
            b.cast(Op::BITCAST, b.select(test, then, otherwise), ty)
        })
    });
    Ok(())
}

fn may_mistake_zero(comparison: Instruction, then: Value, otherwise: Value) -> bool {
    let ([left, right], Some(test)) = (&comparison.operands()[..], comparison.float_test()) else { return false };
    if [*left, *right] != [then, otherwise] && [*right, *left] != [then, otherwise] {
        return false;
    }
    // Of two zeros a strict test takes `otherwise`, and `max` takes +0.
    let is_maximum = test.ends_with("gt") == (*left == then);
    let is_safe = is_maximum && otherwise.is_zero()
        || [then, otherwise].iter().any(|arm| arm.real().is_some_and(|real| real != 0.0));
    test.ends_with('t') && !is_safe
}

fn replaces_root(then: Value, otherwise: Value) -> bool {
    let is_root =
        |arm: Value| arm.instruction().and_then(Instruction::intrinsic).is_some_and(|name| name == "llvm.sqrt");
    let may_be_nan = |arm: Value| arm.is_constant() && arm.real().is_none_or(f64::is_nan);
    is_root(then) && may_be_nan(otherwise) || is_root(otherwise) && may_be_nan(then)
}
