//! The one table that every program reads. Each type has a section, half of whose values lie at its edges.

use super::ty::{FLOATS, Ty};
use crate::values::inputs::draw;
use fastrand::Rng;
use nvvm_model::does::Type;
use std::sync::LazyLock;

const SECTION_BYTES: u32 = 4096;
/// The most by which two threads' values lie apart.
pub const MOST_STRIDE: u32 = 32;
/// The first thread's value lies less than this into its section.
pub const MOST_SKIPPED: u32 = 1024;

fn sections() -> impl Iterator<Item = Type> {
    [8, 16, 32, 64].map(Type::Unsigned).into_iter().chain(FLOATS.map(Type::Float))
}

/// Where the values for a type start.
pub fn section(ty: Ty) -> u32 {
    let element = if ty.bits() > 64 { Type::U64 } else { ty.stored().element };
    sections().position(|own| own == element).unwrap_or(0) as u32 * SECTION_BYTES
}

pub static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (mut random, mut table) = (Rng::with_seed(0), Vec::new());
    for element in sections() {
        let size = element.bits() / 8;
        (0..SECTION_BYTES / size)
            .for_each(|_| table.extend(&draw(element, &mut random).to_le_bytes()[..size as usize]));
    }
    table
});
