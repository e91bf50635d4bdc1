//! Holds definitions against the real tools: `mlir-opt`, LLVM's back end, `ptxas` and `FileCheck`.
//!
//! This crate serves `nvvm-opgen` and `nvvm_ops::verify_ops`. It has no stable interface of its own.
#![forbid(unsafe_code)]
#![allow(missing_docs)]

mod advice;
pub mod batch;
mod fingerprint;
mod kernel;
mod libdevice;
mod mutants;
mod neighbours;
mod own;
mod pipeline;
mod process;
#[cfg(feature = "programs")]
pub mod programs;
mod ptxas;
mod report;
mod requires;
mod run;
mod selection;
mod shapes;
mod suite;
mod targets;
mod tools;
#[cfg(feature = "programs")]
pub mod value_programs;
#[cfg(feature = "values")]
pub mod values;
mod verify;
mod workload;

pub use fingerprint::fingerprints;
pub use kernel::{Kernel, module_text};
pub use mutants::{Survivor, surviving_mutants};
pub use own::verify_ops;
pub use pipeline::Pipeline;
pub use process::version_of;
pub use ptxas::Assembler;
pub use report::{ByStage, Fault, Progress, Report, Stage, Tried};
pub use requires::Availability;
pub use run::compile;
pub use selection::{Grid, covering};
pub use shapes::Check;
pub use suite::{LIT_CONFIG, Test, run_tests};
pub use targets::accepted_when_relabelled;
pub use tools::Tools;
pub use verify::{verify, verify_workloads};
pub use workload::{Depth, Workload};
