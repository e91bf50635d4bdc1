//! Arithmetic on floats of any format, as bits. Each result is worked out exactly and rounded once.

use super::{Curve, Exact, Format, Number, Rounding, Type, mask, sign_extend};
use Number::{Finite, Infinite, Nan};

const QUIET_F64: u64 = 1 << 51;

/// The same number, with its highest bit at `place`. It must not be 0.
fn aligned(exact: Exact, place: u32) -> Exact {
    let shift = exact.mantissa.leading_zeros() - (127 - place);
    Exact { mantissa: exact.mantissa << shift, exponent: exact.exponent - shift as i32, ..exact }
}

fn is_negative(number: Number) -> bool {
    matches!(number, Infinite { negative: true } | Finite(Exact { negative: true, .. }))
}

fn is_zero(number: Number) -> bool {
    matches!(number, Finite(Exact { mantissa: 0, .. }))
}

fn zero(negative: bool) -> Number {
    Finite(Exact { negative, mantissa: 0, exponent: 0 })
}

fn add(a: Number, b: Number, rounding: Rounding) -> Number {
    let opposed = is_negative(a) != is_negative(b);
    let (a, b) = match (a, b) {
        (Nan, _) | (_, Nan) => return Nan,
        (Infinite { .. }, Infinite { .. }) if opposed => return Nan,
        _ if is_zero(a) && is_zero(b) && opposed => return zero(rounding == Rounding::Down),
        (Infinite { .. }, _) | (_, Finite(Exact { mantissa: 0, .. })) => return a,
        (_, Infinite { .. }) | (Finite(Exact { mantissa: 0, .. }), _) => return b,
        (Finite(a), Finite(b)) => (aligned(a, 125), aligned(b, 125)),
    };
    let (large, small) = if (a.exponent, a.mantissa) >= (b.exponent, b.mantissa) { (a, b) } else { (b, a) };
    let shift = (large.exponent - small.exponent).min(127);
    let shifted = small.mantissa >> shift | u128::from(small.mantissa & ((1 << shift) - 1) != 0);
    let mantissa = if opposed { large.mantissa - shifted } else { large.mantissa + shifted };
    if mantissa == 0 { zero(rounding == Rounding::Down) } else { Finite(Exact { mantissa, ..large }) }
}

fn multiply(a: Number, b: Number) -> Number {
    let negative = is_negative(a) != is_negative(b);
    match (a, b) {
        (Finite(a), Finite(b)) => {
            Finite(Exact { negative, mantissa: a.mantissa * b.mantissa, exponent: a.exponent + b.exponent })
        }
        (Nan, _) | (_, Nan) => Nan,
        _ if is_zero(a) || is_zero(b) => Nan,
        _ => Infinite { negative },
    }
}

/// Only `f64` passes an operand's NaN on.
fn rounded(format: Format, number: Number, rounding: Rounding, operands: &[u64]) -> u64 {
    let passed = || operands.iter().find(|bits| format == Format::F64 && f64::from_bits(**bits).is_nan());
    match number {
        Nan => passed().map_or(format.nan(), |nan| nan | QUIET_F64),
        _ => format.pack(number, rounding, false),
    }
}

pub fn sum(format: Format, rounding: Rounding, a: u64, b: u64) -> u64 {
    rounded(format, add(format.unpack(a), format.unpack(b), rounding), rounding, &[a, b])
}

pub fn product(format: Format, rounding: Rounding, a: u64, b: u64) -> u64 {
    rounded(format, multiply(format.unpack(a), format.unpack(b)), rounding, &[a, b])
}

pub fn fused(format: Format, rounding: Rounding, a: u64, b: u64, c: u64) -> u64 {
    let exact = add(multiply(format.unpack(a), format.unpack(b)), format.unpack(c), rounding);
    rounded(format, exact, rounding, &[a, b, c])
}

pub fn quotient(format: Format, rounding: Rounding, a: u64, b: u64) -> u64 {
    let (top, bottom) = (format.unpack(a), format.unpack(b));
    let negative = is_negative(top) != is_negative(bottom);
    let exact = match (top, bottom) {
        (Nan, _) | (_, Nan) | (Infinite { .. }, Infinite { .. }) => Nan,
        _ if is_zero(top) && is_zero(bottom) => Nan,
        (Infinite { .. }, _) | (_, Finite(Exact { mantissa: 0, .. })) => Infinite { negative },
        (_, Infinite { .. }) | (Finite(Exact { mantissa: 0, .. }), _) => zero(negative),
        (Finite(top), Finite(bottom)) => {
            let (top, bottom) = (aligned(top, 127), aligned(bottom, 63));
            let mantissa = (top.mantissa / bottom.mantissa) | u128::from(top.mantissa % bottom.mantissa != 0);
            Finite(Exact { negative, mantissa, exponent: top.exponent - bottom.exponent })
        }
    };
    rounded(format, exact, rounding, &[a, b])
}

pub fn root(format: Format, rounding: Rounding, value: u64) -> u64 {
    let exact = match format.unpack(value) {
        number if is_zero(number) => number,
        number if is_negative(number) => Nan,
        Finite(exact) => {
            let square = aligned(exact, 126 + (exact.top() & 1) as u32);
            let root = square.mantissa.isqrt();
            let mantissa = root | u128::from(root * root != square.mantissa);
            Finite(Exact { mantissa, exponent: square.exponent / 2, ..square })
        }
        special => special,
    };
    rounded(format, exact, rounding, &[value])
}

pub fn integral(format: Format, rounding: Rounding, value: u64) -> u64 {
    let whole = match format.unpack(value) {
        Finite(exact) if exact.exponent < 0 => {
            Finite(Exact { mantissa: exact.in_units_of(0, rounding), exponent: 0, ..exact })
        }
        number => number,
    };
    rounded(format, whole, rounding, &[value])
}

#[inline(always)]
pub fn convert(from: Type, to: Type, rounding: Rounding, stays_finite: bool, value: u64) -> u64 {
    let number = match from {
        Type::Float(format) => format.unpack(value),
        Type::Signed(bits) => {
            let value = sign_extend(value, bits);
            Finite(Exact { negative: value < 0, mantissa: value.unsigned_abs().into(), exponent: 0 })
        }
        _ => Finite(Exact { negative: false, mantissa: value.into(), exponent: 0 }),
    };
    match (from.format(), to.format(), number) {
        // These two keep a NaN's sign, and what fits of its payload.
        (Some(Format::F32), Some(Format::F64), Nan) => (value >> 31) << 63 | 0x7ff8 << 48 | (value & mask(23)) << 29,
        (Some(Format::F64), Some(Format::F32), Nan) => (value >> 63) << 31 | 0x7fc0_0000 | (value & mask(52)) >> 29,
        (_, Some(format), _) => format.pack(number, rounding, stays_finite),
        (_, None, Nan) => 0,
        (_, None, _) => {
            let magnitude = match number {
                Finite(exact) if exact.mantissa == 0 => 0,
                Finite(exact) if exact.top() < 64 => exact.in_units_of(0, rounding) as i128,
                _ => i128::MAX,
            };
            let most = i128::from(mask(to.bits() - u32::from(to.is_signed())));
            let least = if to.is_signed() { -most - 1 } else { 0 };
            (if is_negative(number) { -magnitude } else { magnitude }).clamp(least, most) as u64 & mask(to.bits())
        }
    }
}

impl Curve {
    #[inline(always)]
    pub(super) fn at(self, x: f64) -> f64 {
        match self {
            Self::Exp2 => x.exp2(),
            Self::Log2 => x.log2(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tanh => x.tanh(),
            Self::InverseRoot => x.sqrt().recip(),
        }
    }
}

pub fn estimate(format: Format, curve: Curve, value: u64) -> u64 {
    format.nearest(curve.at(format.to_f64(value)))
}
