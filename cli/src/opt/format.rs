//! Tells which kind of IR an input holds.

use nvvm_cli::input::has_ending;
use nvvm_ops::{LlvmModule, MlirDump};
use std::path::Path;

/// What a folder is searched for.
pub const ENDINGS: [&str; 5] = ["mlir", "mlirbc", "ll", "llir", "bc"];

/// Triton calls its LLVM IR `.llir`.
const LLVM_ENDINGS: [&str; 3] = ["ll", "llir", "bc"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Text or bytecode
    Mlir,
    /// Text or bitcode
    Llvm,
}

impl Format {
    /// A binary form says what it is. Text goes by its ending, and with no known one is MLIR.
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let is_llvm = Self::Llvm.is_binary(bytes) || !Self::Mlir.is_binary(bytes) && has_ending(path, &LLVM_ENDINGS);
        if is_llvm { Self::Llvm } else { Self::Mlir }
    }

    pub fn is_binary(self, bytes: &[u8]) -> bool {
        match self {
            Self::Mlir => MlirDump::is_bytecode(bytes),
            Self::Llvm => LlvmModule::is_bitcode(bytes),
        }
    }
}
