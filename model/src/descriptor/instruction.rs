//! The shapes and types of a fifth-generation product without block scaling.

use super::refuse;
use crate::{
    enums::named_cases,
    error::{Error, ErrorKind, Result},
};

const SPARSE: u32 = 1 << 2;
const SATURATE: u32 = 1 << 3;
const NEGATE: u32 = 13;
const TRANSPOSE: u32 = 15;

/// The element type of A or B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Tcgen05Input {
    F16,
    Bf16,
    Tf32,
    E4m3,
    E5m2,
    E2m3,
    E3m2,
    E2m1,
    U8,
    S8,
    /// An integer of 16 bits that holds a sign and 11 bits of magnitude.
    Ti16,
}

/// The element type of the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Tcgen05Output {
    F16,
    F32,
    S32,
}

named_cases!(Tcgen05Input: F16 "f16", Bf16 "bf16", Tf32 "tf32", E4m3 "e4m3", E5m2 "e5m2", E2m3 "e2m3", E3m2 "e3m2",
    E2m1 "e2m1", U8 "u8", S8 "s8", Ti16 "ti16");
named_cases!(Tcgen05Output: F16 "f16", F32 "f32", S32 "s32");

impl Tcgen05Input {
    /// The types that can be multiplied with each other share a group.
    pub(super) fn group_and_code(self) -> (u8, u32) {
        match self {
            Self::F16 => (0, 0),
            Self::Bf16 => (1, 1),
            Self::Tf32 => (2, 2),
            Self::E4m3 => (3, 0),
            Self::E5m2 => (3, 1),
            Self::E2m3 => (3, 3),
            Self::E3m2 => (3, 4),
            Self::E2m1 => (3, 5),
            Self::U8 => (4, 0),
            Self::S8 => (4, 1),
            Self::Ti16 => (5, 3),
        }
    }

    fn is_integer_byte(self) -> bool {
        matches!(self, Self::U8 | Self::S8)
    }

    /// Whether an element takes a byte, as floats of 4 and 6 bits do with their padding.
    fn takes_byte(self) -> bool {
        !matches!(self, Self::F16 | Self::Bf16 | Self::Tf32 | Self::Ti16)
    }

    fn is_float_byte(self) -> bool {
        matches!(self, Self::E4m3 | Self::E5m2)
    }
}

/// What the descriptors with and without block scaling have in the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Product {
    pub bits: u32,
    pub m: u32,
    pub n: u32,
    pub a: Tcgen05Input,
    pub b: Tcgen05Input,
}

impl Product {
    /// `m` of 256 always means a pair of blocks, each of which holds half of B.
    pub fn new(m: u32, n: u32, a: Tcgen05Input, b: Tcgen05Input) -> Result<Self> {
        let step = if m == 256 { 16 } else { 8 };
        if !(step..=256).contains(&n) || !n.is_multiple_of(step) {
            return refuse("n", n, &format!("{step}..=256 in steps of {step}, with `m` = {m}"));
        }
        Ok(Self { bits: (n >> 3) << 17 | (m >> 4) << 24, m, n, a, b })
    }

    /// Replaces the bits under `mask`.
    pub fn with(self, mask: u32, bits: u32) -> Self {
        Self { bits: self.bits & !mask | bits, ..self }
    }

    pub fn sparse(self) -> Self {
        self.with(SPARSE, SPARSE)
    }

    pub fn negate(self, a: bool, b: bool) -> Self {
        self.with(3 << NEGATE, (u32::from(a) | u32::from(b) << 1) << NEGATE)
    }

    pub fn transpose(self, a: bool, b: bool) -> Result<Self> {
        let step = if self.m == 256 { 32 } else { 16 };
        if b && self.b.takes_byte() && !self.n.is_multiple_of(step) {
            let help = format!("make `n` a multiple of {step}, or lay B out along K");
            return forbid("transpose", format!("transpose a B of {:?} with `n` = {}", self.b, self.n), &help);
        }
        Ok(self.with(3 << TRANSPOSE, (u32::from(a) | u32::from(b) << 1) << TRANSPOSE))
    }

    /// For the types that can be laid out only along K.
    pub fn refuse_transpose<T>(self, a: bool) -> Result<T> {
        let (name, input) = if a { ("A", self.a) } else { ("B", self.b) };
        forbid("transpose", format!("transpose {name}, which is {input:?}"), "lay it out along K")
    }
}

fn forbid<T>(field: &'static str, action: String, help: &str) -> Result<T> {
    Err(Error::new(ErrorKind::Argument, format!("a descriptor cannot {action}")).with_help(help).with_field(field))
}

/// The instruction descriptor of a fifth-generation matrix multiply without block scaling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tcgen05Instruction(Product);

impl Tcgen05Instruction {
    /// An `m` by `n` product of `a` and `b`, accumulated as `d`.
    pub fn new(
        m: u32,
        n: u32,
        a: impl Into<Tcgen05Input>,
        b: impl Into<Tcgen05Input>,
        d: impl Into<Tcgen05Output>,
    ) -> Result<Self> {
        use {Tcgen05Input as In, Tcgen05Output as Out};
        let (a, b, d) = (a.into(), b.into(), d.into());
        if ![32, 64, 128, 256].contains(&m) {
            return refuse("m", m, "32, 64, 128, 256");
        }
        let product = Product::new(m, n, a, b)?;
        let ((a_group, a_code), (b_group, b_code)) = (a.group_and_code(), b.group_and_code());
        let outputs: &[Out] = match a {
            In::U8 | In::S8 | In::Ti16 => &[Out::S32],
            In::Bf16 | In::Tf32 => &[Out::F32],
            _ => &[Out::F16, Out::F32],
        };
        if a_group != b_group || !outputs.contains(&d) {
            let error = Error::new(ErrorKind::Argument, format!("{a:?} times {b:?} cannot accumulate as {d:?}"));
            return Err(
                error.with_help(format!("`a` and `b` must be of one kind, and with {a:?}, `d` one of {outputs:?}"))
            );
        }
        let (fits, allowed) = match (m, a) {
            (32, _) => ([64, 128, 256].contains(&n), "64, 128 or 256"),
            (256, In::U8 | In::S8 | In::Ti16) => (n.is_multiple_of(32), "32..=256 in steps of 32"),
            (_, In::U8 | In::S8) => (n <= 32 || n.is_multiple_of(16), "8, 24, or 16..=256 in steps of 16"),
            (128, In::Ti16) => (n.is_multiple_of(16), "16..=256 in steps of 16"),
            _ => (true, ""),
        };
        if !fits {
            return refuse("n", n, &format!("{allowed}, with `m` = {m} and {a:?}"));
        }
        Ok(Self(product.with(0, (d as u32) << 4 | a_code << 7 | b_code << 10)))
    }

    /// Takes A as sparse, with this selector for its metadata. Elements of a byte or less have only the selector 0.
    pub fn sparse(self, selector: u32) -> Result<Self> {
        match self.0 {
            _ if selector > 3 => refuse("selector", selector, "0..=3"),
            Product { a, .. } if selector > 0 && a.takes_byte() => {
                refuse("selector", selector, &format!("only 0, with {a:?}"))
            }
            Product { m: 32, n: 256, .. } => refuse("n", 256, "64 or 128, with `m` = 32 and a sparse A"),
            product => Ok(Self(product.sparse().with(3, selector))),
        }
    }

    /// Doubles K, which sm_107 can do for `E4m3` and `E5m2`.
    pub fn double_k(self) -> Result<Self> {
        let Product { m, a, b, .. } = self.0;
        if !a.is_float_byte() || !b.is_float_byte() {
            return forbid("k", format!("double K for {a:?} times {b:?}"), "only E4m3 and E5m2 have a second K");
        }
        if m == 64 && ![64, 128, 256].contains(&self.0.n) {
            return refuse("n", self.0.n, "64, 128 or 256, with `m` = 64 and K doubled");
        }
        Ok(Self(self.0.with(0, 1 << 29)))
    }

    /// Saturates the results, which only `U8` and `S8` can.
    pub fn saturate(self) -> Result<Self> {
        match self.0.a {
            a if a.is_integer_byte() => Ok(Self(self.0.with(0, SATURATE))),
            a => forbid("saturate", format!("saturate a product of {a:?}"), "only U8 and S8 saturate"),
        }
    }

    /// Negates A, B or both, which `U8` and `S8` cannot.
    pub fn negate(self, a: bool, b: bool) -> Result<Self> {
        if (a || b) && self.0.a.is_integer_byte() {
            let action = format!("negate an input of {:?}", self.0.a);
            return forbid("negate", action, "negate the elements before the product");
        }
        Ok(Self(self.0.negate(a, b)))
    }

    /// Takes A, B or both as laid out along M or N, in place of K. `Ti16` cannot be. A transposed B of bytes or
    /// less needs an `n` that is a multiple of 16, or of 32 for a pair of blocks.
    pub fn transpose(self, a: bool, b: bool) -> Result<Self> {
        if (a || b) && self.0.a == Tcgen05Input::Ti16 {
            return self.0.refuse_transpose(a);
        }
        self.0.transpose(a, b).map(Self)
    }

    /// The descriptor's bits.
    pub fn bits(self) -> u32 {
        self.0.bits
    }
}
