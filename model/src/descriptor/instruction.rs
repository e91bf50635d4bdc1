//! The shapes and types of a fifth-generation product without block scaling.

use super::refuse;
use crate::error::{Error, ErrorKind, Result};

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

    pub fn transpose(self, a: bool, b: bool) -> Self {
        self.with(3 << TRANSPOSE, (u32::from(a) | u32::from(b) << 1) << TRANSPOSE)
    }

    pub fn check_transposes(self) -> Result<()> {
        use Tcgen05Input as In;
        let [a, b] = [0, 1].map(|place| self.bits >> (TRANSPOSE + place) & 1 == 1);
        for (name, transposed, input) in [("A", a, self.a), ("B", b, self.b)] {
            if transposed && matches!(input, In::E2m3 | In::E3m2 | In::E2m1 | In::Ti16) {
                return forbid("transpose", format!("transpose {name}, which is {input:?}"), "lay it out along K");
            }
        }
        let step = if self.m == 256 { 32 } else { 16 };
        if b && (self.b.is_integer_byte() || self.b.is_float_byte()) && !self.n.is_multiple_of(step) {
            let help = format!("make `n` a multiple of {step}, or lay B out along K");
            return forbid("transpose", format!("transpose a B of {:?} with `n` = {}", self.b, self.n), &help);
        }
        Ok(())
    }
}

fn forbid<T>(field: &'static str, action: String, help: &str) -> Result<T> {
    Err(Error::new(ErrorKind::Argument, format!("a descriptor cannot {action}")).with_help(help).with_field(field))
}

/// The instruction descriptor of a fifth-generation matrix multiply without block scaling.
///
/// [`saturate`](Self::saturate), [`negate`](Self::negate) and [`transpose`](Self::transpose) cannot fail, so
/// what the types forbid is refused where the descriptor becomes an operand. Their `try_` forms refuse it at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tcgen05Instruction(Product);

impl Tcgen05Instruction {
    /// An `m` by `n` product of `a` and `b`, accumulated as `d`.
    pub fn new(m: u32, n: u32, a: Tcgen05Input, b: Tcgen05Input, d: Tcgen05Output) -> Result<Self> {
        use {Tcgen05Input as In, Tcgen05Output as Out};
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

    /// Takes A as sparse, with this selector for its metadata.
    pub fn sparse(self, selector: u32) -> Result<Self> {
        match self.0 {
            _ if selector > 3 => refuse("selector", selector, "0..=3"),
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
    #[must_use]
    pub fn saturate(self) -> Self {
        Self(self.0.with(0, SATURATE))
    }

    /// Negates A, B or both, which `U8` and `S8` cannot.
    #[must_use]
    pub fn negate(self, a: bool, b: bool) -> Self {
        Self(self.0.negate(a, b))
    }

    /// Takes A, B or both as laid out along M or N, in place of K. Floats of 4 or 6 bits and `Ti16` cannot be.
    /// A transposed B of bytes needs an `n` that is a multiple of 16, or of 32 for a pair of blocks.
    #[must_use]
    pub fn transpose(self, a: bool, b: bool) -> Self {
        Self(self.0.transpose(a, b))
    }

    /// [`saturate`](Self::saturate), or an error if the types forbid it.
    pub fn try_saturate(self) -> Result<Self> {
        self.saturate().checked()
    }

    /// [`negate`](Self::negate), or an error if the types forbid it.
    pub fn try_negate(self, a: bool, b: bool) -> Result<Self> {
        self.negate(a, b).checked()
    }

    /// [`transpose`](Self::transpose), or an error if the types or the shape forbid it.
    pub fn try_transpose(self, a: bool, b: bool) -> Result<Self> {
        self.transpose(a, b).checked()
    }

    /// The descriptor, or an error if it asks for something that its types forbid.
    pub fn checked(self) -> Result<Self> {
        let Product { bits, a, .. } = self.0;
        if bits & SATURATE != 0 && !a.is_integer_byte() {
            return forbid("saturate", format!("saturate a product of {a:?}"), "only U8 and S8 saturate");
        }
        if bits >> NEGATE & 3 != 0 && a.is_integer_byte() {
            return forbid("negate", format!("negate an input of {a:?}"), "negate the elements before the product");
        }
        self.0.check_transposes().map(|()| self)
    }

    /// The descriptor's bits, whether or not it passes [`checked`](Self::checked).
    pub fn bits(self) -> u32 {
        self.0.bits
    }
}
