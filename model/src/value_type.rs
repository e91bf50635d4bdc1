//! A type as a value, for code that learns its types only when it runs.

use crate::{
    error::{Error, ErrorKind, Result},
    op::{Scalar, Ty},
};
use std::{fmt, str::FromStr};

/// The type of a value. A compiler's own IR holds one where an op takes a type, as `load` does.
///
/// It parses from MLIR's spelling: `"f32"`, `"vector<4xf32>"`, `"!llvm.ptr<3>"`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueType(#[doc(hidden)] pub Ty);

macro_rules! scalars {
    ($($name:ident $scalar:expr,)*) => {
        impl ValueType {$(
            #[doc = concat!("The type `", stringify!($name), "`.")]
            pub const $name: Self = Self(Ty::Scalar($scalar));
        )*}
    };
}

scalars! {
    I1 Scalar::Int(1),
    I8 Scalar::Int(8),
    I16 Scalar::Int(16),
    I32 Scalar::Int(32),
    I64 Scalar::Int(64),
    I128 Scalar::Int(128),
    F16 Scalar::F16,
    BF16 Scalar::Bf16,
    F32 Scalar::F32,
    F64 Scalar::F64,
}

impl FromStr for ValueType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Some(Ty::from_mlir(text)).filter(|ty| ty.fits_registers()).map(Self).ok_or_else(|| {
            Error::new(ErrorKind::Argument, format!("{text:?} is not a type that an op takes")).with_help(
                "write it as MLIR does: `i32`, `vector<4xf32>`, `!llvm.ptr<3>` or `!llvm.struct<(f32, f32)>`",
            )
        })
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.mlir())
    }
}

impl fmt::Debug for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
