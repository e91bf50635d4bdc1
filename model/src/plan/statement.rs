//! How an `llvm.inline_asm` op spells its text and registers.

use super::{Attributes, quote};
use crate::op::{Scalar, Ty};

pub(super) fn constraint(register: Ty) -> &'static str {
    match register {
        Ty::Scalar(Scalar::F32) => "f",
        Ty::Scalar(Scalar::F64) => "d",
        _ => match register.bits() {
            1 => "b",
            2..=16 => "h",
            32 => "r",
            128 => "q",
            _ => "l",
        },
    }
}

pub(super) fn asm_attributes(text: &str, constraints: &str, side_effects: bool) -> Attributes {
    let mut attributes = vec![("asm_string", quote(text)), ("constraints", quote(constraints))];
    attributes.extend(side_effects.then(|| ("has_side_effects", "unit".into())));
    attributes
}
