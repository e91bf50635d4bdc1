//! The bit fields that describe matrices and instructions to the tensor cores.

mod instruction;
mod matrix;
mod scaled;

pub use instruction::{Tcgen05Input, Tcgen05Instruction, Tcgen05Output};
pub use matrix::{MatrixDescriptor, Swizzle};
pub use scaled::{Tcgen05Scale, Tcgen05ScaledInstruction};

use crate::error::{Error, ErrorKind, Result};
use std::fmt::Display;

fn refuse<T>(field: &'static str, value: impl Display, allowed: &str) -> Result<T> {
    let error = Error::new(ErrorKind::Argument, format!("a descriptor cannot have `{field}` = {value}"));
    Err(error.with_help(format!("`{field}` may be {allowed}")).with_field(field))
}
