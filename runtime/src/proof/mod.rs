//! Holds definitions against the real tools: `mlir-opt`, LLVM's back end, `ptxas` and `FileCheck`.

pub mod batch;
mod kernel;
mod mutants;
mod neighbours;
mod shapes;
mod suite;
mod targets;
mod tools;
mod verify;

pub use kernel::{Kernel, module_text};
pub use mutants::{Survivor, surviving_mutants};
pub use suite::{Check, Test, run_tests, test_classes};
pub use targets::accepted_when_relabelled;
pub use tools::{Assembler, LOWERING_PASSES, Tools, target_attribute};
pub use verify::{Depth, Fault, Report, compile, covering, verify};
