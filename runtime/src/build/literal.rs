//! Gives a Rust number the type that its place wants.
//!
//! An integer travels as its value, and a float as its bits. A 16-bit float has those of an `f64`.

use super::{
    kind::{Bf16, F16},
    value::{Input, Literal, Operand},
};
use nvvm_model::op::{Meaning, Scalar, Ty};
use std::ops::RangeInclusive;

pub(super) fn is_integer(ty: Ty) -> bool {
    matches!(ty, Ty::Scalar(Scalar::Int(8..)))
}

pub(super) fn is_float(ty: Ty) -> bool {
    matches!(ty, Ty::Scalar(Scalar::F16 | Scalar::Bf16 | Scalar::F32 | Scalar::F64))
}

/// Whether a number of one type may stand for one of the other: both are integers, or both floats.
pub(super) fn may_become(own: Ty, wanted: Ty) -> bool {
    (is_integer(own) && is_integer(wanted)) || (is_float(own) && is_float(wanted))
}

/// The numbers that an integer of so many bits can be. With no `sign`, those of either reading.
pub(super) fn integers(width: u32, sign: Option<Meaning>) -> RangeInclusive<i128> {
    // A constant is written as an `i64`, and a wider type extends its sign.
    let (half, is_wide) = (1_i128 << (width.min(64) - 1), width > 64);
    let least = if sign == Some(Meaning::Unsigned) { 0 } else { -half };
    least..=if sign == Some(Meaning::Signed) || is_wide { half - 1 } else { 2 * half - 1 }
}

/// The same number as a `wanted`, to which a float is rounded. `None` if it does not fit.
pub(super) fn converted(bits: i128, own: Ty, wanted: Ty, sign: Option<Meaning>) -> Option<i128> {
    if is_integer(own) && is_integer(wanted) {
        // With no change of width, a negative number has just one unsigned reading, as with Rust's `as`.
        let sign = sign.filter(|sign| *sign == Meaning::Signed || own != wanted);
        return integers(wanted.bits(), sign).contains(&bits).then_some(bits);
    }
    if own == wanted || !may_become(own, wanted) {
        return (own == wanted).then_some(bits);
    }
    // Anything up to the first would be rounded to zero, and from the second on to infinity.
    let (too_small, too_large) = match wanted {
        Ty::Scalar(Scalar::F16) => (2_f64.powi(-25), 65520.0),
        Ty::Scalar(Scalar::Bf16) => (2_f64.powi(-134), f64::from(f32::from_bits(0x7f7f_8000))),
        Ty::Scalar(Scalar::F32) => (2_f64.powi(-150), (f64::from(f32::MAX) + 2_f64.powi(128)) / 2.0),
        _ => (0.0, f64::INFINITY),
    };
    let number = float(bits, own);
    let bits = if wanted == Ty::Scalar(Scalar::F32) { (number as f32).bits() } else { number.bits() };
    (number == 0.0 || !number.is_finite() || (too_small < number.abs() && number.abs() < too_large)).then_some(bits)
}

pub(super) fn float(bits: i128, own: Ty) -> f64 {
    if own == Ty::Scalar(Scalar::F32) { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// The number as a message shows it.
pub(super) fn shown(bits: i128, own: Ty) -> String {
    if is_float(own) { own.number(bits as i64) } else { bits.to_string() }
}

/// The numbers that [`converted`] takes, in words.
pub(super) fn allowed(wanted: Ty, sign: Option<Meaning>) -> String {
    let range = || integers(wanted.bits(), sign);
    match sign {
        _ if is_float(wanted) => format!("any number that fits in {wanted}, and is not rounded to zero there"),
        Some(Meaning::Signed) => format!("{:?}, since it is read as a signed {wanted}", range()),
        Some(_) => format!("{:?}, since it is read as an unsigned {wanted}", range()),
        None => format!("any number that fits in {wanted}"),
    }
}

// Rust has no 16-bit floats, so its others stand for them.
macro_rules! half_operands {
    ($($kind:ident $ty:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'c, 'a> Operand<'c, 'a, $kind> for $ty {
            fn input(self) -> Input<'c, 'a> {
                Input::Literal(self.bits(), Self::SCALAR)
            }
        }
    )*};
}

half_operands!(F16 f32, F16 f64, Bf16 f32, Bf16 f64,);
