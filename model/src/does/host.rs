//! The common float operations on the host's own floats, which is many times faster than `float` and gives the same.

use super::{Format, Operation, Rounding, Runner, Type, float};

#[inline(always)]
fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline(always)]
fn from_single(value: f32) -> u64 {
    u64::from(if value.is_nan() { Format::F32.nan() as u32 } else { value.to_bits() })
}

/// The host's answer, unless that is a NaN, whose bits the host may choose differently.
#[inline(always)]
fn from_double(value: f64, exactly: impl FnOnce() -> u64) -> u64 {
    if value.is_nan() { exactly() } else { value.to_bits() }
}

const SIGN: u32 = 1 << 31;
/// How far the exponent of an `f32` lies above that of the same `f16`.
const HALF_OFFSET: u32 = (127 - 15) << 23;

#[inline(always)]
fn half(bits: u64) -> f32 {
    let (sign, rest) = ((bits as u32) << 16 & SIGN, (bits as u32 & 0x7fff) << 13);
    let magnitude = match rest >> 23 {
        0 => (bits as i32 & 0x3ff) as f32 / (1 << 24) as f32,
        31 => f32::from_bits(rest + 2 * HALF_OFFSET),
        _ => f32::from_bits(rest + HALF_OFFSET),
    };
    f32::from_bits(magnitude.to_bits() | sign)
}

/// Drops so many low bits, to the nearest and in a tie to the even.
#[inline(always)]
fn without_low_bits(bits: u32, count: u32) -> u32 {
    bits.wrapping_add((1 << (count - 1)) - 1 + (bits >> count & 1)) >> count
}

#[inline(always)]
fn from_half(value: f32) -> u64 {
    let magnitude = value.abs();
    let rest = if magnitude < 1.0 / (1 << 14) as f32 {
        // The last place of one half is that of a subnormal `f16`, so the sum does the rounding.
        (magnitude + 0.5).to_bits() - 0.5f32.to_bits()
    } else {
        without_low_bits(magnitude.to_bits() - HALF_OFFSET, 13).min(Format::F16.exponent_mask() as u32)
    };
    if value.is_nan() { Format::F16.nan() } else { (rest | (value.to_bits() & SIGN) >> 16).into() }
}

#[inline(always)]
fn brain(bits: u64) -> f32 {
    single(bits << 16)
}

#[inline(always)]
fn from_brain(value: f32) -> u64 {
    if value.is_nan() { Format::Bf16.nan() } else { without_low_bits(value.to_bits(), 16).into() }
}

impl Operation {
    /// Hands the runner back if the host has no quick way.
    #[inline(always)]
    pub(super) fn on_host<R: Runner>(self, runner: R) -> Result<R::Output, R> {
        use {Format::*, Rounding::*, Type::*};
        let double = f64::from_bits;
        Ok(match self {
            Self::Sum(F32, Nearest) => runner.run(|a, b, _| from_single(single(a) + single(b))),
            Self::Product(F32, Nearest) => runner.run(|a, b, _| from_single(single(a) * single(b))),
            Self::Fused(F32, Nearest) => runner.run(|a, b, c| from_single(single(a).mul_add(single(b), single(c)))),
            Self::Quotient(F32, Nearest) => runner.run(|a, b, _| from_single(single(a) / single(b))),
            Self::Root(F32, Nearest) => runner.run(|a, _, _| from_single(single(a).sqrt())),
            Self::Estimate(F32, curve) => runner.run(|a, _, _| from_single(curve.at(single(a).into()) as f32)),
            Self::Sum(F64, Nearest) => {
                runner.run(|a, b, _| from_double(double(a) + double(b), || float::sum(F64, Nearest, a, b)))
            }
            Self::Product(F64, Nearest) => {
                runner.run(|a, b, _| from_double(double(a) * double(b), || float::product(F64, Nearest, a, b)))
            }
            Self::Fused(F64, Nearest) => runner.run(|a, b, c| {
                from_double(double(a).mul_add(double(b), double(c)), || float::fused(F64, Nearest, a, b, c))
            }),
            Self::Integral(F32, Nearest) => runner.run(|a, _, _| from_single(single(a).round_ties_even())),
            Self::Integral(F32, Zero) => runner.run(|a, _, _| from_single(single(a).trunc())),
            Self::Integral(F32, Down) => runner.run(|a, _, _| from_single(single(a).floor())),

            // An `f32` has over twice their digits, so rounding twice does no harm.
            Self::Sum(F16, Nearest) => runner.run(|a, b, _| from_half(half(a) + half(b))),
            Self::Product(F16, Nearest) => runner.run(|a, b, _| from_half(half(a) * half(b))),
            Self::Sum(Bf16, Nearest) => runner.run(|a, b, _| from_brain(brain(a) + brain(b))),
            Self::Product(Bf16, Nearest) => runner.run(|a, b, _| from_brain(brain(a) * brain(b))),

            Self::Convert { from, to, rounding, stays_finite: false } => match (from, to, rounding) {
                (Float(F16), Float(F32), _) => runner.run(|a, _, _| from_single(half(a))),
                (Float(Bf16), Float(F32), _) => runner.run(|a, _, _| from_single(brain(a))),
                (Float(F32), Float(F16), Nearest) => runner.run(|a, _, _| from_half(single(a))),
                (Float(F32), Float(Bf16), Nearest) => runner.run(|a, _, _| from_brain(single(a))),
                (Signed(32), Float(F32), Nearest) => runner.run(|a, _, _| from_single(a as i32 as f32)),
                (Unsigned(32), Float(F32), Nearest) => runner.run(|a, _, _| from_single(a as u32 as f32)),
                (Float(F32), Signed(32), Zero) => runner.run(|a, _, _| (single(a) as i32 as u32).into()),
                _ => return Err(runner),
            },
            _ => return Err(runner),
        })
    }
}
