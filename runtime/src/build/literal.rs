//! Gives a Rust number the type that its place wants.

use super::{
    kind::{Bf16, F16},
    value::{Input, Literal, Operand},
};
use nvvm_model::op::{Scalar, Ty};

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

/// The bits of the same number as a `wanted`, to which a float is rounded. `None` if it does not fit.
pub(super) fn converted(bits: i64, own: Ty, wanted: Ty) -> Option<i64> {
    if is_integer(own) && is_integer(wanted) {
        let width = wanted.bits();
        return (width >= 64 || (-1 << (width - 1)..1 << width).contains(&bits)).then_some(bits);
    }
    if own == wanted || !may_become(own, wanted) {
        return (own == wanted).then_some(bits);
    }
    let number = float(bits, own);
    // Anything from here on would be rounded to infinity.
    let too_large = match wanted {
        Ty::Scalar(Scalar::F16) => 65520.0,
        Ty::Scalar(Scalar::Bf16) => f64::from(f32::from_bits(0x7f7f_8000)),
        Ty::Scalar(Scalar::F32) => (f64::from(f32::MAX) + 2_f64.powi(128)) / 2.0,
        _ => f64::INFINITY,
    };
    let bits = if wanted == Ty::Scalar(Scalar::F32) { (number as f32).bits() } else { number.bits() };
    (!number.is_finite() || number.abs() < too_large).then_some(bits)
}

fn float(bits: i64, own: Ty) -> f64 {
    if own == Ty::Scalar(Scalar::F32) {
        f32::from_bits(bits as u32).into()
    } else {
        f64::from_bits(bits.cast_unsigned())
    }
}

/// The number as a message shows it.
pub(super) fn shown(bits: i64, own: Ty) -> String {
    if is_float(own) { format!("{:?}", float(bits, own)) } else { bits.to_string() }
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
