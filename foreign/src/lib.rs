//! Other compilers' IR: MLIR dumps and LLVM text, read for the rules of `nvvm-analysis` and repaired.
//!
//! Depend on `nvvm-ops`, which re-exports all of this.

#![forbid(unsafe_code)]

mod dump;
mod llvm;

pub use dump::MlirDump;
pub use llvm::LlvmModule;
