//! Holds definitions against the real tools: `mlir-opt`, LLVM's back end, `ptxas` and `FileCheck`.

pub mod batch;
mod kernel;
mod mutants;
mod neighbours;
mod own;
mod shapes;
mod suite;
mod targets;
mod tools;
mod verify;

pub use crate::ptxas::Assembler;
pub use kernel::{Kernel, module_text};
pub use mutants::{Survivor, surviving_mutants};
pub use own::verify_ops;
pub use suite::{Check, Test, run_tests, test_classes, test_classes_within};
pub use targets::accepted_when_relabelled;
pub use tools::Tools;
pub use verify::{Depth, Fault, Report, compile, covering, verify};
