//! How each format encodes a number, and how a number is rounded into it.

use super::{Rounding, mask};

/// What a format does with its highest encodings.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    InfinityAndNan,
    /// Only all ones is special.
    Nan,
    None,
}

macro_rules! formats {
    ($($variant:ident $name:literal $signs:literal $exponent:literal $fraction:literal $padding:literal $specials:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Format { $($variant),* }

        /// The name; the bits of the sign, the exponent, the fraction and the unused low end; the specials.
        const LAYOUTS: &[(Format, &str, [u32; 4], Specials)] =
            &[$((Format::$variant, $name, [$signs, $exponent, $fraction, $padding], Specials::$specials)),*];
    };
}

formats! {
    F64 "f64" 1 11 52 0 InfinityAndNan;
    F32 "f32" 1 8 23 0 InfinityAndNan;
    Tf32 "tf32" 1 8 10 13 InfinityAndNan;
    F16 "f16" 1 5 10 0 InfinityAndNan;
    Bf16 "bf16" 1 8 7 0 InfinityAndNan;
    E5m2 "e5m2" 1 5 2 0 InfinityAndNan;
    E4m3 "e4m3" 1 4 3 0 Nan;
    E3m2 "e3m2" 1 3 2 0 None;
    E2m3 "e2m3" 1 2 3 0 None;
    E2m1 "e2m1" 1 2 1 0 None;
    Ue8m0 "ue8m0" 0 8 0 0 Nan;
    Ue5m3 "ue5m3" 0 5 3 0 Nan;
    Ue4m3 "ue4m3" 0 4 3 0 Nan;
}

/// `mantissa * 2^exponent`. Where bits were dropped, the lowest bit is set, well below any place that is rounded at.
#[derive(Clone, Copy, Debug)]
pub struct Exact {
    pub negative: bool,
    pub mantissa: u128,
    pub exponent: i32,
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Nan,
    Infinite { negative: bool },
    Finite(Exact),
}

impl Exact {
    /// The magnitude in units of `2^exponent`, rounded. It must fit.
    #[inline]
    pub fn in_units_of(self, exponent: i32, rounding: Rounding) -> u128 {
        let Ok(shift @ 1..) = u32::try_from(exponent - self.exponent) else {
            return self.mantissa << (self.exponent - exponent);
        };
        let kept = self.mantissa.checked_shr(shift).unwrap_or(0);
        let dropped = self.mantissa - kept.checked_shl(shift).unwrap_or(0);
        let half = 1u128.checked_shl(shift - 1).unwrap_or(u128::MAX);
        kept + u128::from(match rounding {
            Rounding::Nearest => dropped > half || (dropped == half && kept & 1 == 1),
            Rounding::Away => dropped >= half,
            Rounding::Zero => false,
            Rounding::Down => dropped != 0 && self.negative,
            Rounding::Up => dropped != 0 && !self.negative,
        })
    }

    /// The exponent of the highest bit that is set.
    #[inline]
    pub fn top(self) -> i32 {
        self.exponent + 127 - self.mantissa.leading_zeros() as i32
    }
}

impl Format {
    pub fn named(word: &str) -> Option<Self> {
        LAYOUTS.iter().find(|layout| layout.1 == word).map(|layout| layout.0)
    }

    pub fn name(self) -> &'static str {
        LAYOUTS[self as usize].1
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        let [signs, exponent, fraction, padding] = LAYOUTS[self as usize].2;
        signs + exponent + fraction + padding
    }

    #[inline(always)]
    pub const fn fraction_bits(self) -> u32 {
        LAYOUTS[self as usize].2[2]
    }

    /// The exponent of the smallest normal number.
    #[inline(always)]
    pub const fn least_exponent(self) -> i32 {
        let [_, exponent, fraction, _] = LAYOUTS[self as usize].2;
        // With no fraction there are no subnormal numbers, and the lowest encoding is a normal one.
        (fraction > 0) as i32 + 1 - (1 << (exponent - 1))
    }

    /// The sign's bit, or 0 if there is none.
    #[inline(always)]
    pub const fn sign(self) -> u64 {
        (LAYOUTS[self as usize].2[0] as u64) << (self.bits() - 1)
    }

    /// The exponent's bits.
    #[inline(always)]
    pub const fn exponent_mask(self) -> u64 {
        let [_, exponent, fraction, padding] = LAYOUTS[self as usize].2;
        mask(exponent) << (fraction + padding)
    }

    /// The NaN that the GPU makes. A format with none gives its largest number.
    #[inline(always)]
    pub const fn nan(self) -> u64 {
        let [_, exponent, fraction, padding] = LAYOUTS[self as usize].2;
        if matches!(self, Self::F64) { 0xfff8 << 48 } else { mask(exponent + fraction) << padding }
    }

    /// The greatest magnitude that is not a NaN.
    #[inline(always)]
    pub const fn last_number(self) -> u64 {
        match LAYOUTS[self as usize].3 {
            Specials::InfinityAndNan => self.exponent_mask(),
            Specials::Nan => self.nan() - 1,
            Specials::None => self.nan(),
        }
    }

    #[inline(always)]
    pub fn unpack(self, bits: u64) -> Number {
        let (_, _, [_, exponent_bits, fraction, padding], specials) = LAYOUTS[self as usize];
        let (negative, magnitude) = (bits & self.sign() != 0, bits >> padding & mask(exponent_bits + fraction));
        let last = self.last_number() >> padding;
        if magnitude > last {
            return Number::Nan;
        } else if magnitude == last && specials == Specials::InfinityAndNan {
            return Number::Infinite { negative };
        }
        let biased = (magnitude >> fraction) as i32 + i32::from(fraction == 0);
        let mantissa = (magnitude & mask(fraction) | u64::from(biased > 0) << fraction).into();
        Number::Finite(Exact {
            negative,
            mantissa,
            exponent: self.least_exponent() + (biased - 1).max(0) - fraction as i32,
        })
    }

    /// With `stays_finite`, what is too large gives the largest finite number.
    #[inline(always)]
    pub fn pack(self, number: Number, rounding: Rounding, stays_finite: bool) -> u64 {
        let (_, _, [_, _, fraction, padding], specials) = LAYOUTS[self as usize];
        let largest = (self.last_number() >> padding) - u64::from(specials == Specials::InfinityAndNan);
        let beyond = largest + u64::from(!stays_finite && specials != Specials::None);
        let (negative, magnitude) = match number {
            Number::Nan => return self.nan(),
            Number::Infinite { negative } => (negative, beyond),
            Number::Finite(exact) if exact.mantissa == 0 => (exact.negative, 0),
            Number::Finite(exact) => {
                let exponent = exact.top().max(self.least_exponent());
                let mantissa = exact.in_units_of(exponent - fraction as i32, rounding);
                // The mantissa's leading bit, and a carry out of it, each add one to the exponent.
                let encoded = (((exponent - self.least_exponent()) as u128) << fraction) + mantissa;
                let encoded = encoded.saturating_sub(u128::from(fraction == 0));
                let rounds_in = matches!(
                    (rounding, exact.negative),
                    (Rounding::Zero, _) | (Rounding::Down, false) | (Rounding::Up, true)
                );
                let limit = if rounds_in { largest } else { beyond };
                (exact.negative, encoded.min(limit.into()) as u64)
            }
        };
        magnitude << padding | if negative { self.sign() } else { 0 }
    }

    /// Every format's numbers are among those of `f64`.
    pub fn to_f64(self, bits: u64) -> f64 {
        f64::from_bits(Self::F64.pack(self.unpack(bits), Rounding::Nearest, false))
    }

    pub fn nearest(self, value: f64) -> u64 {
        self.pack(Self::F64.unpack(value.to_bits()), Rounding::Nearest, false)
    }
}
