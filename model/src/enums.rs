//! What the enums of the definitions have in common.

use crate::{
    error::{Error, ErrorKind, Result},
    op::{EnumInfo, Scalar, Ty},
    support::comma_list,
};

/// An enum from the definitions, or of a descriptor. It prints as its case's name, and parses from that.
pub trait Enum: Copy + 'static {
    /// Every case, in the order declared.
    const ALL: &'static [Self];

    #[doc(hidden)]
    const INFO: &'static EnumInfo;

    #[doc(hidden)]
    fn index(self) -> usize;

    /// The case's name in the definitions, such as `32x32b`.
    fn name(self) -> &'static str {
        Self::INFO.cases.get(self.index()).map_or("", |case| case.name)
    }

    /// The case of that name.
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|case| case.name() == name)
    }
}

#[doc(hidden)]
impl EnumInfo {
    /// The case that stands for a type. Of several integers of one width, that without a sign, and else the signed.
    pub fn case_for(&self, ty: Ty) -> Option<usize> {
        let names = match ty {
            Ty::Scalar(Scalar::Int(bits @ 8..)) => ["i", "b", "s", "u"].map(|start| format!("{start}{bits}")).into(),
            _ => vec![ty.to_string()],
        };
        names.iter().find_map(|name| self.cases.iter().position(|case| case.name == name))
    }

    /// Each type that a case stands for, with that case.
    pub fn types(&self) -> Vec<(Ty, usize)> {
        let floats = [Scalar::F16, Scalar::Bf16, Scalar::F32, Scalar::F64];
        let types = [8, 16, 32, 64, 128].map(Scalar::Int).into_iter().chain(floats).map(Ty::Scalar);
        types.filter_map(|ty| Some((ty, self.case_for(ty)?))).collect()
    }
}

/// The case that `text` names.
pub fn parse_case<E: Enum>(text: &str) -> Result<E> {
    E::from_name(text).ok_or_else(|| {
        let error = Error::new(ErrorKind::Argument, format!("{text:?} is not a case of `{}`", E::INFO.name));
        error.with_help(format!("it has: {}", comma_list(E::ALL.iter().map(|case| case.name()))))
    })
}

/// Lets an [`Enum`] print as its case's name, and parse from it.
#[doc(hidden)]
#[macro_export]
macro_rules! case_names {
    ($name:ident) => {
        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad($crate::Enum::name(*self))
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::parse_case(text)
            }
        }
    };
}

/// Makes an [`Enum`] of one that is written by hand. The cases are in the order declared.
macro_rules! named_cases {
    ($name:ident: $($case:ident $text:literal),*) => {
        impl $crate::Enum for $name {
            const ALL: &'static [Self] = &[$(Self::$case),*];
            const INFO: &'static $crate::op::EnumInfo = &$crate::op::EnumInfo {
                name: stringify!($name),
                cases: &[$($crate::op::Case { name: $text, ptx: $text, mlir: "" }),*],
            };

            fn index(self) -> usize {
                self as usize
            }
        }

        $crate::case_names!($name);
    };
}

pub(crate) use named_cases;
