//! What MLIR, LLVM and ptxas say about themselves: read from their files, or from the lock.

mod dialect;
mod facts;
mod intrinsics;
pub mod isa;
pub mod lock;
mod lock_format;
pub mod lowered;
pub mod spelt;
mod tablegen;

pub use facts::{Enum, Facts, Intrinsic, Op, Part, PartKind, Presence, Ptxas};

use crate::console::Outcome;
use nvvm_model::op::Form;
use std::path::PathBuf;

pub const DIALECT_PREFIX: &str = "nvvm.";
pub const INTRINSIC_PREFIX: &str = "llvm.nvvm.";

impl Facts {
    /// Reads the TableGen files under these include folders.
    pub fn read(includes: &[PathBuf]) -> Outcome<Self> {
        let (ops, enums) = dialect::read(&tablegen::dialect_records(includes)?)?;
        let intrinsics = tablegen::intrinsic_records(includes)?.map(|records| intrinsics::read(&records));
        let (mlir_version, llvm_version) = tablegen::versions(includes);
        Ok(Self { mlir_version, llvm_version, ops, enums, intrinsics: intrinsics.unwrap_or_default(), ptxas: None })
    }
}

/// The NVVM dialect's op that a lowering makes, if it makes one.
pub fn dialect_op(form: &Form) -> Option<&'static str> {
    if let Form::Dialect { name, .. } = form { name.strip_prefix(DIALECT_PREFIX) } else { None }
}
