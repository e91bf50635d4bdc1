//! A or B, taken apart so that one vectorised loop can work on eight of its rows.

use super::Grid;
use nvvm_model::does::{Format, Number, Type, mask};
use std::{array::from_fn, ops::Range};

/// The place of a mantissa's leading bit.
pub const POINT: i32 = 13;
/// The exponent of a zero. No product with it is ever the largest.
pub const ZERO: i32 = -1000;
/// The exponent of an infinity, whose mantissa is 1, and of a NaN, whose mantissa is 0.
pub const SPECIAL: i32 = 10_000;

/// One value for each of eight rows.
pub type Eight = [i32; 8];

/// Eight rows, element by element. An integer is all in its mantissa.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    pub mantissas: &'a [Eight],
    pub exponents: &'a [Eight],
    /// All ones for a negative number.
    pub signs: &'a [Eight],
}

/// An element of A, and which element of B's columns it meets.
#[derive(Clone, Copy, Default)]
pub struct Term {
    pub mantissa: i32,
    pub exponent: i32,
    pub sign: i32,
    pub meets: u32,
}

/// Its panels, one after another.
#[derive(Default)]
pub struct Operand {
    depth: usize,
    mantissas: Vec<Eight>,
    exponents: Vec<Eight>,
    signs: Vec<Eight>,
}

pub fn is_special(exponent: i32) -> bool {
    exponent > SPECIAL / 2
}

impl Panel<'_> {
    #[inline(always)]
    pub fn term(&self, row: usize, meets: u32) -> Term {
        let own = |all: &[Eight]| all[meets as usize][row];
        Term { mantissa: own(self.mantissas), exponent: own(self.exponents), sign: own(self.signs), meets }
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
        self.depth = depth;
        for all in [&mut self.mantissas, &mut self.exponents, &mut self.signs] {
            all.resize(rows.len() / 8 * depth, [0; 8]);
        }
        for (row, own) in rows.zip(0..) {
            let panel = self.mantissas[own / 8 * depth..][..depth].iter_mut().map(|eight| &mut eight[own % 8]);
            match (width, grid.row(row)) {
                (32, bytes) => panel.zip(bytes.as_chunks().0).for_each(|(to, word)| *to = i32::from_le_bytes(*word)),
                (16, bytes) => {
                    panel.zip(bytes.as_chunks().0).for_each(|(to, half)| *to = u16::from_le_bytes(*half).into())
                }
                (8, bytes) => panel.zip(bytes).for_each(|(to, byte)| *to = (*byte).into()),
                (_, bytes) => panel.enumerate().for_each(|(at, to)| *to = (bytes[at / 2] >> (at % 2 * 4) & 15).into()),
            }
        }
        match ty {
            // Four bits lie in the middle of a byte, and the tensor cores ignore the low bits of a `tf32`.
            Type::Float(format @ Format::E2m1) if width == 8 => self.take_apart(format, 2),
            Type::Float(format) => self.take_apart(format, if format == Format::Tf32 { 13 } else { 0 }),
            Type::Signed(_) => self.each(|[bits, ..]| *bits = *bits << (32 - width) >> (32 - width)),
            _ => {}
        }
    }

    /// Changes the mantissa, the exponent and the sign of each element.
    #[inline(always)]
    fn each(&mut self, mut change: impl FnMut([&mut i32; 3])) {
        let all = self.mantissas.as_flattened_mut().iter_mut().zip(self.exponents.as_flattened_mut());
        for ((mantissa, exponent), sign) in all.zip(self.signs.as_flattened_mut()) {
            change([mantissa, exponent, sign]);
        }
    }

    /// Each mantissa has the bits of a float, from bit `low` up.
    #[inline(always)]
    fn take_apart(&mut self, format: Format, low: u32) {
        let (fraction, least) = (format.fraction_bits(), format.least_exponent());
        let magnitude_bits = fraction + format.exponent_mask().count_ones();
        let last = (format.last_number() >> (format.bits() - 1 - magnitude_bits)) as i32;
        let (magnitudes, first_special) =
            (mask(magnitude_bits) as i32, last + i32::from(format.last_number() != format.exponent_mask()));
        let (to_sign, to_point) = (31 - magnitude_bits - low, POINT as u32 - fraction);
        self.each(
            #[inline(always)]
            |[mantissa, exponent, sign]| {
                let magnitude = *mantissa >> low & magnitudes;
                let steps = (magnitude >> fraction).max(1).wrapping_sub(1);
                *sign = *mantissa << to_sign >> 31;
                (*mantissa, *exponent) = if magnitude < first_special {
                    let exponent = if magnitude == 0 { ZERO } else { steps.wrapping_add(least) };
                    (magnitude.wrapping_sub(steps << fraction) << to_point, exponent)
                } else {
                    (i32::from(magnitude == last), SPECIAL)
                };
            },
        );
    }

    /// The rows from `8 * index` on.
    #[inline(always)]
    pub fn panel(&self, index: usize) -> Panel<'_> {
        let [mantissas, exponents, signs] = [&self.mantissas, &self.exponents, &self.signs];
        let (first, depth) = (index * self.depth, self.depth);
        Panel {
            mantissas: &mantissas[first..][..depth],
            exponents: &exponents[first..][..depth],
            signs: &signs[first..][..depth],
        }
    }

    /// Multiplies each row by a power of two.
    pub fn scale(&mut self, factor: impl Fn(usize) -> Term) {
        let panels = self.mantissas.chunks_mut(self.depth).zip(self.exponents.chunks_mut(self.depth));
        for (index, (mantissas, exponents)) in panels.enumerate() {
            let powers: Eight = from_fn(|row| factor(8 * index + row).exponent);
            for (mantissas, exponents) in mantissas.iter_mut().zip(exponents) {
                *exponents = from_fn(|row| exponents[row] + powers[row]);
                *mantissas = from_fn(|row| if is_special(powers[row]) { 0 } else { mantissas[row] });
            }
        }
    }

    /// Turns 4-bit floats into signed counts of halves.
    pub fn count_halves(&mut self) {
        self.each(|[mantissa, exponent, sign]| {
            *mantissa = ((*mantissa << (*exponent & 3) >> (POINT - 1)) ^ *sign) - *sign
        });
    }

    /// Gives subnormal numbers a leading bit, as a conversion to a wider format does.
    pub fn normalise(&mut self) {
        self.each(|[mantissa, exponent, _]| {
            let shift = (mantissa.leading_zeros() as i32 - (31 - POINT)).min(3);
            (*mantissa, *exponent) = (*mantissa << shift, *exponent - shift);
        });
    }
}
