//! A or B, taken apart so that one vectorised loop can work on eight of its rows.

use super::Grid;
use multiversion::multiversion;
use nvvm_model::does::{Format, Number, Type, mask};
use std::{array::from_fn, ops::Range};

/// The place of a mantissa's leading bit.
pub const POINT: i32 = 13;
/// The exponent of a zero. No product with it is ever the largest.
pub const ZERO: i32 = -1000;
/// The exponent of an infinity, whose mantissa is 1, and of a NaN, whose mantissa is 0.
pub const SPECIAL: i32 = 10_000;

/// One element of each of eight rows. An integer is all in its mantissa.
#[derive(Clone, Copy, Default)]
pub struct Eight {
    pub mantissas: [i32; 8],
    pub exponents: [i32; 8],
    /// All ones for a negative number.
    pub signs: [i32; 8],
}

/// An element of A, and which element of B's columns it meets.
#[derive(Clone, Copy)]
pub struct Term {
    pub mantissa: i32,
    pub exponent: i32,
    pub sign: i32,
    pub meets: u32,
}

#[derive(Default)]
pub struct Operand {
    depth: usize,
    eights: Vec<Eight>,
}

pub fn is_special(exponent: i32) -> bool {
    exponent > SPECIAL / 2
}

impl Eight {
    pub fn term(&self, row: usize, meets: u32) -> Term {
        Term { mantissa: self.mantissas[row], exponent: self.exponents[row], sign: self.signs[row], meets }
    }
}

/// Takes apart floats whose bits lie at the low end of the mantissas.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
fn take_apart(eights: &mut [Eight], format: Format) {
    // The tensor cores ignore the low bits of a `tf32`.
    let (fraction, padding) = (format.fraction_bits(), if format == Format::Tf32 { 13 } else { 0 });
    let (magnitude_bits, least) = (format.bits() - padding - 1, format.least_exponent());
    let last = (format.last_number() >> padding) as i32;
    let first_special = last + i32::from(format.last_number() != format.exponent_mask());
    for eight in eights {
        let bits = eight.mantissas.map(|bits| bits >> padding);
        let magnitudes = bits.map(|bits| bits & mask(magnitude_bits) as i32);
        let steps = magnitudes.map(|magnitude| (magnitude >> fraction).max(1).wrapping_sub(1));
        eight.signs = bits.map(|bits| bits << (31 - magnitude_bits) >> 31);
        eight.exponents = from_fn(|at| {
            let finite = if magnitudes[at] == 0 { ZERO } else { steps[at].wrapping_add(least) };
            if magnitudes[at] < first_special { finite } else { SPECIAL }
        });
        eight.mantissas = from_fn(|at| {
            let finite = magnitudes[at].wrapping_sub(steps[at] << fraction) << (POINT as u32 - fraction);
            if magnitudes[at] < first_special { finite } else { i32::from(magnitudes[at] == last) }
        });
    }
}

impl Term {
    pub fn value(self) -> f64 {
        let magnitude = match (is_special(self.exponent), self.mantissa) {
            (true, 0) => f64::NAN,
            (true, _) => f64::INFINITY,
            (false, mantissa) => f64::from(mantissa) * 2f64.powi(self.exponent - POINT),
        };
        if self.sign == 0 { magnitude } else { -magnitude }
    }

    /// A scale factor.
    pub fn factor(format: Format, byte: u8) -> Self {
        let (mantissa, exponent) = match format.unpack(byte.into()) {
            Number::Finite(exact) if exact.mantissa == 0 => (0, ZERO),
            Number::Finite(exact) => {
                let fraction = format.fraction_bits() as i32;
                ((exact.mantissa as i32) << (POINT - fraction), exact.exponent + fraction)
            }
            _ => (0, SPECIAL),
        };
        Self { mantissa, exponent, sign: 0, meets: 0 }
    }
}

impl Operand {
    /// Reads `depth` elements of `width` bits from each row.
    #[inline(always)]
    pub fn read(&mut self, grid: &Grid, rows: Range<usize>, depth: usize, width: u32, ty: Type) {
        // Four bits lie in the middle of a byte.
        let low = if width == 8 && ty.bits() == 4 { 2 } else { 0 };
        let kept = if ty.is_signed() { -1 } else { mask(width) as i32 };
        self.depth = depth;
        self.eights.resize(rows.len() / 8 * depth, Eight::default());
        for (first, eights) in rows.step_by(8).zip(self.eights.chunks_mut(depth)) {
            for (column, eights) in eights.chunks_mut(32 / width as usize).enumerate() {
                let words: [i32; 8] = from_fn(|row| i32::from_le_bytes(grid.get(first + row, column)));
                for (eight, index) in eights.iter_mut().zip(1..) {
                    eight.mantissas = words.map(|word| word << (32 - index * width) >> (32 - width + low) & kept);
                }
            }
        }
        if let Some(format) = ty.format() {
            take_apart(&mut self.eights, format);
        }
    }

    /// The elements of the rows from `8 * index` on.
    #[inline(always)]
    pub fn panel(&self, index: usize) -> &[Eight] {
        &self.eights[index * self.depth..][..self.depth]
    }

    #[inline(always)]
    pub fn panels(&self) -> impl Iterator<Item = &[Eight]> {
        self.eights.chunks(self.depth)
    }

    /// Multiplies each row by a power of two.
    pub fn scale(&mut self, factor: impl Fn(usize) -> Term) {
        for (first, panel) in (0..).step_by(8).zip(self.eights.chunks_mut(self.depth)) {
            let factors: [Term; 8] = from_fn(|row| factor(first + row));
            for eight in panel {
                for (row, factor) in factors.iter().enumerate() {
                    eight.exponents[row] += factor.exponent;
                    eight.mantissas[row] &= -i32::from(!is_special(factor.exponent));
                }
            }
        }
    }

    /// Turns 4-bit floats into signed counts of halves.
    #[inline(always)]
    pub fn count_halves(&mut self) {
        for Eight { mantissas, exponents, signs } in &mut self.eights {
            *mantissas = from_fn(|at| ((mantissas[at] << (exponents[at] & 3) >> (POINT - 1)) ^ signs[at]) - signs[at]);
        }
    }

    /// Gives subnormal numbers a leading bit, as a conversion to a wider format does.
    pub fn normalise(&mut self) {
        for eight in &mut self.eights {
            for (mantissa, exponent) in eight.mantissas.iter_mut().zip(&mut eight.exponents) {
                let shift = (1..=3).filter(|below| (1..2 << POINT >> below).contains(mantissa)).count();
                (*mantissa, *exponent) = (*mantissa << shift, *exponent - shift as i32);
            }
        }
    }
}
