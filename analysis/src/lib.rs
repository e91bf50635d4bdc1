//! One description of a module, whatever IR holds it, and every rule about it. Nothing here links LLVM.
//!
//! ```text
//! MLIR, LLVM IR --read--> Module --rules--> errors, findings and repairs --apply--> MLIR, LLVM IR
//! ```
//!
//! Depend on `nvvm-ops`, which re-exports all of this that is meant for use.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod description;
mod finding;
mod flow;
#[doc(hidden)]
pub mod graph;
mod harm;
#[doc(hidden)]
pub mod intrinsic;
#[doc(hidden)]
pub mod launch;
#[allow(missing_docs)]
mod rules;

pub use finding::{Finding, FindingKind, Lint, Severity};
#[doc(hidden)]
pub use rules::{Analysis, Checked, Repair};
