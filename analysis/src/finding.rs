//! What the lint found.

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
    /// Ordinary code that stock LLVM compiles wrongly.
    LlvmFault,
}

impl FindingKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::WeakFlags,
        Self::ResultAsInput,
        Self::MissingGuard,
        Self::UnsoundOp,
        Self::NonConvergentFunction,
        Self::FaultyInlinePtx,
        Self::UntiedResult,
        Self::StaleLoad,
        Self::UnsetOutput,
        Self::MissingEarlyClobber,
        Self::LlvmFault,
    ];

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
            Self::LlvmFault => "llvm-fault",
        }
    }

    /// What it finds, in one line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::WeakFlags => "Assembly without the side effects or the memory clobber that its instructions need",
            Self::ResultAsInput => "Assembly that writes a register bound as an input",
            Self::MissingGuard => "An op whose convergence or memory effects LLVM is not told",
            Self::UnsoundOp => "A native op that MLIR or LLVM gets wrong, whatever stands round it",
            Self::NonConvergentFunction => "A function that runs a convergent op, and is not marked convergent",
            Self::FaultyInlinePtx => "A use of MLIR's own op for assembly that it binds wrongly",
            Self::UntiedResult => "A read of an asynchronous result that has not passed through its wait",
            Self::StaleLoad => "A `noalias` or invariant load after a wait or a barrier",
            Self::UnsetOutput => "Assembly that reads an output before it has a value",
            Self::MissingEarlyClobber => "Assembly that writes an output while it still needs an input",
            Self::LlvmFault => "Ordinary code that stock LLVM compiles wrongly",
        }
    }
}

/// Whether a hazard can do harm in the code where it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// A weak declaration that is harmless here. A change to the code around it can make it an error.
    Warning,
    /// A miscompile that can happen in this code.
    Error,
}

impl Severity {
    /// Its name in `nvvm-opt`'s output: `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What the lint found in a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lint {
    /// The hazards, in the order of the source.
    pub findings: Vec<Finding>,
    /// How many instructions of hand-written assembly match no definition, and so were not judged.
    pub unidentified: usize,
}

/// One hazard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What kind it is.
    pub kind: FindingKind,
    /// Where it is, when the IR says.
    pub location: Option<SourceLocation>,
    /// Where it is in the program that the IR was compiled from, when the IR has debug locations.
    pub source: Option<SourceLocation>,
    /// The function that holds it.
    pub function: Option<String>,
    /// Whether it can do harm in this code.
    pub severity: Severity,
    /// What was found.
    pub message: String,
    /// What the optimiser may do.
    pub danger: String,
    /// How to fix it.
    pub fix: String,
}

impl Finding {
    /// An error that has no place yet.
    #[doc(hidden)]
    pub fn new(kind: FindingKind, message: String, danger: &str, fix: impl Into<String>) -> Self {
        let (location, source, function, severity) = (None, None, None, Severity::Error);
        Self { kind, location, source, function, severity, message, danger: danger.into(), fix: fix.into() }
    }

    /// An error if `harm` tells what can go wrong in this code, and otherwise a warning.
    pub(crate) fn judged(self, harm: Option<String>) -> Self {
        match harm {
            Some(harm) => Self { severity: Severity::Error, danger: format!("{}. Here, {harm}", self.danger), ..self },
            None => Self { severity: Severity::Warning, ..self },
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        writeln!(f, "{} [{}]", self.message, self.kind.name())?;
        if let Some(source) = &self.source {
            writeln!(f, "  = source: {source}")?;
        }
        write!(f, "  = note: {}\n  = help: {}", self.danger, self.fix)
    }
}
