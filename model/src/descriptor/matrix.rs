//! Where a matrix lies in shared memory.

use super::refuse;
use crate::{enums::named_cases, error::Result};

/// The bit that only a descriptor for tcgen05 has.
const VERSION: u64 = 1 << 46;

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
    /// Within 128 bytes, in pieces of 32. Only tcgen05 has it. A transposed `tf32` matrix needs it, and no
    /// other transposed matrix may have it.
    Bytes128Atom32,
}

named_cases!(Swizzle: None "none", Bytes32 "bytes32", Bytes64 "bytes64", Bytes128 "bytes128", Bytes128Atom32 "bytes128_atom32");

impl Swizzle {
    /// The alignment, in bytes, that a buffer of matrices with this swizzle needs: the pattern
    /// follows the address's bits, and starts again at each multiple of this.
    pub fn alignment(self) -> u32 {
        match self {
            Self::None => 16,
            Self::Bytes32 => 256,
            Self::Bytes64 => 512,
            Self::Bytes128 | Self::Bytes128Atom32 => 1024,
        }
    }
}

/// The layout of a matrix in shared memory. `Cursor::descriptor` joins it with an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixDescriptor(u64, Swizzle);

impl MatrixDescriptor {
    /// For the warpgroup instructions of sm_90a. The two offsets, in bytes, lead from one core
    /// matrix to the next along the leading and the strided dimension.
    pub fn wgmma(leading: u32, stride: u32, swizzle: Swizzle) -> Result<Self> {
        let mode: u64 = match swizzle {
            Swizzle::None => 0,
            Swizzle::Bytes128 => 1,
            Swizzle::Bytes64 => 2,
            Swizzle::Bytes32 => 3,
            Swizzle::Bytes128Atom32 => {
                return refuse("swizzle", "Bytes128Atom32", "None, Bytes32, Bytes64 or Bytes128 for a warpgroup");
            }
        };
        Ok(Self(Self::offsets(leading, stride)? | mode << 62, swizzle))
    }

    /// For the fifth generation of tensor cores, with offsets as for [`wgmma`](Self::wgmma).
    pub fn tcgen05(leading: u32, stride: u32, swizzle: Swizzle) -> Result<Self> {
        let mode: u64 = match swizzle {
            Swizzle::None => 0,
            Swizzle::Bytes128Atom32 => 1,
            Swizzle::Bytes128 => 2,
            Swizzle::Bytes64 => 4,
            Swizzle::Bytes32 => 6,
        };
        Ok(Self(Self::offsets(leading, stride)? | VERSION | mode << 61, swizzle))
    }

    fn offsets(leading: u32, stride: u32) -> Result<u64> {
        let encode = |field: &'static str, bytes: u32| match bytes {
            0..0x4_0000 if bytes.is_multiple_of(16) => Ok(u64::from(bytes >> 4)),
            _ => refuse(field, bytes, "a multiple of 16 below 262144"),
        };
        Ok(encode("leading", leading)? << 16 | encode("stride", stride)? << 32)
    }

    /// Whether these [`bits`](Self::bits) are for tcgen05.
    #[doc(hidden)]
    pub fn is_for_tcgen05(bits: u64) -> bool {
        bits & VERSION != 0
    }

    /// Whether these [`bits`](Self::bits) say [`Swizzle::Bytes128Atom32`].
    #[doc(hidden)]
    pub fn has_atom32(bits: u64) -> bool {
        bits >> 61 == 1
    }

    /// How the matrix's rows are permuted.
    pub fn swizzle(self) -> Swizzle {
        self.1
    }

    /// The descriptor's bits, with zero for the address.
    pub fn bits(self) -> u64 {
        self.0
    }
}
