//! The bit fields that describe matrices and instructions to the tensor cores.

use crate::error::{Error, ErrorKind, Result};

/// How the rows of a matrix are permuted in shared memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Swizzle {
    /// Not at all.
    #[default]
    None,
    /// Within 32 bytes.
    Bytes32,
    /// Within 64 bytes.
    Bytes64,
    /// Within 128 bytes.
    Bytes128,
}

/// The layout of a matrix in shared memory. `Cursor::descriptor` joins it with an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixDescriptor(u64);

fn refuse<T>(field: &'static str, value: u32, allowed: &str) -> Result<T> {
    let error = Error::new(ErrorKind::Argument, format!("a descriptor cannot have `{field}` = {value}"));
    Err(error.with_help(format!("`{field}` may be {allowed}")).with_field(field))
}

impl MatrixDescriptor {
    /// For the warpgroup instructions of sm_90a. The two offsets, in bytes, lead from one core
    /// matrix to the next along the leading and the strided dimension.
    pub fn wgmma(leading: u32, stride: u32, swizzle: Swizzle) -> Result<Self> {
        let mode: u64 = match swizzle {
            Swizzle::None => 0,
            Swizzle::Bytes128 => 1,
            Swizzle::Bytes64 => 2,
            Swizzle::Bytes32 => 3,
        };
        Ok(Self(Self::offsets(leading, stride)? | mode << 62))
    }

    /// For the fifth generation of tensor cores, with offsets as for [`wgmma`](Self::wgmma).
    pub fn tcgen05(leading: u32, stride: u32, swizzle: Swizzle) -> Result<Self> {
        const VERSION: u64 = 1 << 46;
        let mode: u64 = match swizzle {
            Swizzle::None => 0,
            Swizzle::Bytes128 => 2,
            Swizzle::Bytes64 => 4,
            Swizzle::Bytes32 => 6,
        };
        Ok(Self(Self::offsets(leading, stride)? | VERSION | mode << 61))
    }

    fn offsets(leading: u32, stride: u32) -> Result<u64> {
        let encode = |field: &'static str, bytes: u32| match bytes {
            0..0x4_0000 if bytes.is_multiple_of(16) => Ok(u64::from(bytes >> 4)),
            _ => refuse(field, bytes, "a multiple of 16 below 262144"),
        };
        Ok(encode("leading", leading)? << 16 | encode("stride", stride)? << 32)
    }

    /// The descriptor's bits, with zero for the address.
    pub fn bits(self) -> u64 {
        self.0
    }
}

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
    fn group_and_code(self) -> (u8, u32) {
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
        }
    }
}

/// The instruction descriptor of a fifth-generation matrix multiply without block scaling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tcgen05Instruction(u32);

impl Tcgen05Instruction {
    /// An `m` by `n` product of `a` and `b`, accumulated as `d`.
    pub fn new(m: u32, n: u32, a: Tcgen05Input, b: Tcgen05Input, d: Tcgen05Output) -> Result<Self> {
        use {Tcgen05Input as In, Tcgen05Output as Out};
        if ![32, 64, 128, 256].contains(&m) {
            return refuse("m", m, "32, 64, 128, 256");
        }
        if !(8..=256).contains(&n) || !n.is_multiple_of(8) {
            return refuse("n", n, "8..=256 in steps of 8");
        }
        let ((a_group, a_code), (b_group, b_code)) = (a.group_and_code(), b.group_and_code());
        let outputs: &[Out] = match a {
            In::U8 | In::S8 => &[Out::S32],
            In::Bf16 | In::Tf32 => &[Out::F32],
            _ => &[Out::F16, Out::F32],
        };
        if a_group != b_group || !outputs.contains(&d) {
            let error = Error::new(ErrorKind::Argument, format!("{a:?} times {b:?} cannot accumulate as {d:?}"));
            return Err(
                error.with_help(format!("`a` and `b` must be of one kind, and with {a:?}, `d` one of {outputs:?}"))
            );
        }
        Ok(Self((d as u32) << 4 | a_code << 7 | b_code << 10 | (n >> 3) << 17 | (m >> 4) << 24))
    }

    /// Takes A as sparse, with this selector for its metadata.
    pub fn sparse(self, selector: u32) -> Result<Self> {
        if selector > 3 { refuse("selector", selector, "0..=3") } else { Ok(Self(self.0 & !3 | 4 | selector)) }
    }

    /// Saturates integer results.
    #[must_use]
    pub fn saturate(self) -> Self {
        Self(self.0 | 1 << 3)
    }

    /// Negates A, B or both.
    #[must_use]
    pub fn negate(self, a: bool, b: bool) -> Self {
        Self(self.0 & !(3 << 13) | u32::from(a) << 13 | u32::from(b) << 14)
    }

    /// Takes A, B or both as laid out along M or N, in place of K.
    #[must_use]
    pub fn transpose(self, a: bool, b: bool) -> Self {
        Self(self.0 & !(3 << 15) | u32::from(a) << 15 | u32::from(b) << 16)
    }

    /// The descriptor's bits.
    pub fn bits(self) -> u32 {
        self.0
    }
}
