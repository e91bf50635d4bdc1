//! The types that programs compute with, and their values.

use nvvm_model::does::{Format, Type};
use std::fmt;

/// A scalar, or with more than one lane a vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ty {
    pub element: Type,
    pub lanes: u32,
}

/// An SSA value.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub number: u32,
    pub ty: Ty,
}

pub const FLOATS: [Format; 4] = [Format::F16, Format::Bf16, Format::F32, Format::F64];
pub const BIT: Ty = Ty::int(1);
pub const I32: Ty = Ty::int(32);
/// The thread's number.
pub const THREAD: Value = Value { number: 0, ty: I32 };

impl Ty {
    pub const fn int(bits: u32) -> Self {
        Self { element: Type::Unsigned(bits), lanes: 1 }
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// As many lanes, of integers.
    pub fn of_ints(self, bits: u32) -> Self {
        Self { element: Type::Unsigned(bits), ..self }
    }

    /// As many lanes, of floats.
    pub fn of_floats(self, format: Format) -> Self {
        Self { element: Type::Float(format), ..self }
    }

    /// Of one element.
    pub fn bits(self) -> u32 {
        self.element.bits()
    }

    pub fn format(self) -> Option<Format> {
        self.element.format()
    }

    pub fn is_float(self) -> bool {
        self.format().is_some()
    }

    pub fn is_int(self) -> bool {
        !self.is_float()
    }

    /// The nearest type that memory holds in one way only, with no padding.
    pub fn stored(self) -> Self {
        if self.is_float() { self } else { self.of_ints(self.bits().next_power_of_two().max(8)) }
    }

    pub fn bytes(self) -> u32 {
        self.stored().bits() / 8 * self.lanes
    }

    /// Whether an op that takes hundreds of instructions for each lane is still quick to compile.
    pub fn is_small(self) -> bool {
        self.lanes <= 2
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.format()) {
            (1, Some(format)) => f.write_str(format.name()),
            (1, None) => write!(f, "i{}", self.bits()),
            (lanes, _) => write!(f, "vector<{lanes}x{}>", self.with_lanes(1)),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number == THREAD.number { f.write_str("%thread") } else { write!(f, "%v{}", self.number) }
    }
}
