//! How the tensor cores add floats.
//!
//! They take a group of exact products and the sum so far, line all up with the largest exponent, cut off what lies
//! below a fixed number of bits, add without further loss, and round once.

use nvvm_model::does::Format;

/// The figures of one GPU, for one kind of product.
#[derive(Clone, Copy)]
pub struct Adder {
    /// How many products it adds at once.
    pub group: usize,
    /// How many bits below the largest exponent it keeps.
    pub kept_bits: i32,
    /// The least that the largest exponent can be.
    pub floor: i32,
    /// Sums of `f16` are rounded to the nearest, and others to zero.
    pub is_half: bool,
    /// Of the rounded sum.
    pub fraction_bits: i32,
    /// The exponent of the least normal sum.
    pub least_exponent: i32,
}

#[inline(always)]
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits((exponent.wrapping_add(1023) as u64) << 52)
}

impl Adder {
    /// `width` is the bits of an input.
    pub fn of(sm: u32, width: u32, sums: Format) -> Self {
        let (group_bits, kept_bits) = match sm {
            ..75 => (64, 23),
            75..90 => (128, 24),
            _ => (256, 25),
        };
        let is_half = sums == Format::F16;
        let is_narrow = width == 8 && sm < 100;
        Self {
            group: (group_bits / width) as usize,
            kept_bits: if is_narrow { 13 } else { kept_bits },
            floor: if is_half { 4 - kept_bits } else { -108 - kept_bits },
            is_half,
            fraction_bits: if is_narrow { 13 } else { 23 }.min(sums.fraction_bits() as i32),
            least_exponent: sums.least_exponent(),
        }
    }

    /// The one for scaled blocks of 4-bit floats. Each of its terms is the exact sum of 16 products.
    pub const OF_BLOCKS: Self =
        Self { group: 16, kept_bits: 35, floor: -139, is_half: false, fraction_bits: 23, least_exponent: -126 };
}
