//! The types of single values in a `does` block.

use super::{Format, Window};
use std::fmt;

/// The most bits that one value may have.
pub const MAX_BITS: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Plain bits too. A condition has one bit.
    Unsigned(u32),
    Signed(u32),
    Float(Format),
    Pointer(Window),
}

impl Type {
    pub const BIT: Self = Self::Unsigned(1);
    pub const U32: Self = Self::Unsigned(32);
    pub const U64: Self = Self::Unsigned(64);

    /// Reads `u32`, `b32`, `i32`, `s4`, `pred`, `f16`, `e4m3` and their kin.
    pub fn named(word: &str) -> Option<Self> {
        let integer = || {
            let (kind, bits) = word.split_at_checked(1)?;
            let bits = bits.parse().ok().filter(|bits| (1..=MAX_BITS).contains(bits))?;
            (kind == "s").then_some(Self::Signed(bits)).or("ubi".contains(kind).then_some(Self::Unsigned(bits)))
        };
        (word == "pred").then_some(Self::BIT).or_else(|| Format::named(word).map(Self::Float)).or_else(integer)
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => bits,
            Self::Float(format) => format.bits(),
            Self::Pointer(Window::Tensor) => 32,
            Self::Pointer(_) => 64,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Signed(_))
    }

    pub fn format(self) -> Option<Format> {
        if let Self::Float(format) = self { Some(format) } else { None }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(bits) => write!(f, "u{bits}"),
            Self::Signed(bits) => write!(f, "s{bits}"),
            Self::Float(format) => f.write_str(format.name()),
            Self::Pointer(window) => write!(f, "ptr<{}>", window.name()),
        }
    }
}
