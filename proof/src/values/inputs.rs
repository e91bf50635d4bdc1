//! Draws operands: half of them from the edges of their type, and half at random.

use fastrand::Rng;
use nvvm_model::does::{Format, Type, mask};

fn float(format: Format, random: &mut Rng) -> u64 {
    let (one, last) = (format.nearest(1.0), format.last_number());
    let smallest_normal = 1 << format.exponent_mask().trailing_zeros();
    let edges = [
        0,
        1,
        smallest_normal - 1,
        smallest_normal,
        one - 1,
        one,
        one + 1,
        last - 1,
        last,
        format.nan() & !format.sign(),
    ];
    let magnitude = match random.u8(..4) {
        0 | 1 => edges[random.usize(..edges.len())],
        // Halves, which round to even, and sizes near those of the narrow formats.
        2 => format.nearest(f64::from(random.u16(..600)) * f64::from(random.i32(-12..12)).exp2() / 2.0),
        _ => random.u64(..),
    };
    magnitude | if random.bool() { format.sign() } else { 0 }
}

fn integer(bits: u32, random: &mut Rng) -> u64 {
    let top = 1 << (bits - 1);
    let edges = [
        0,
        1,
        2,
        u64::MAX,
        top,
        top - 1,
        bits.into(),
        u64::from(bits) - 1,
        0x7f,
        0x80,
        0xff,
        0x100,
        0x7fff,
        0x8000,
        0xffff,
    ];
    match random.u8(..4) {
        0 | 1 => edges[random.usize(..edges.len())],
        2 => random.u64(..70),
        _ => random.u64(..),
    }
}

pub fn draw(ty: Type, random: &mut Rng) -> u64 {
    let bits = ty.bits().min(64);
    let value = match ty.format() {
        Some(format) => float(format, random),
        None => integer(bits, random),
    };
    value & mask(bits)
}
