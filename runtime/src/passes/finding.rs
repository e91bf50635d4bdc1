//! One thing that the lint found.

use crate::ffi::mlir::{self, Op};
use nvvm_model::SourceLocation;
use std::fmt;

/// What kind of hazard a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// Assembly whose flags are weaker than its instruction needs.
    WeakFlags,
    /// Assembly that writes a register bound as an input.
    ResultAsInput,
    /// An op that lacks a guard.
    MissingGuard,
    /// A native op that MLIR or LLVM gets wrong, whatever stands round it.
    UnsoundOp,
    /// A function that should be convergent.
    NonConvergentFunction,
    /// A use of MLIR's own op for assembly that it binds wrongly.
    FaultyInlinePtx,
    /// Arithmetic on an asynchronous result that has not passed through its wait.
    UntiedResult,
    /// A `noalias` or invariant load round a wait or a barrier.
    StaleLoad,
    /// Assembly that reads an output before it has a value.
    UnsetOutput,
    /// Assembly that writes an output while it still needs an input, which may share the register.
    MissingEarlyClobber,
}

impl FindingKind {
    /// Its name in `nvvm-opt`'s output, such as `weak-flags`.
    pub fn name(self) -> &'static str {
        match self {
            Self::WeakFlags => "weak-flags",
            Self::ResultAsInput => "result-as-input",
            Self::MissingGuard => "missing-guard",
            Self::UnsoundOp => "unsound-op",
            Self::NonConvergentFunction => "non-convergent-function",
            Self::FaultyInlinePtx => "faulty-inline-ptx",
            Self::UntiedResult => "untied-result",
            Self::StaleLoad => "stale-load",
            Self::UnsetOutput => "unset-output",
            Self::MissingEarlyClobber => "missing-early-clobber",
        }
    }
}

/// One hazard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What kind it is.
    pub kind: FindingKind,
    /// Where it is, when the IR says.
    pub location: Option<SourceLocation>,
    /// What was found.
    pub message: String,
    /// What the optimiser may do.
    pub danger: String,
    /// How to fix it.
    pub fix: String,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, op: Op, message: String, danger: &str, fix: String) -> Self {
        Self { kind, location: mlir::place(op), message, danger: danger.into(), fix }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{} [{}]\n  = note: {}\n  = help: {}", self.message, self.kind.name(), self.danger, self.fix)
    }
}
