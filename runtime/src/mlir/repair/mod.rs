//! Finds and repairs miscompiles in IR that other code produced.

mod assembly;
mod check;
mod functions;
mod harden;
mod lint;
mod loads;

pub use check::check;
pub(super) use check::{Unit, units};
pub(super) use functions::holds_convergent_op;
pub use harden::harden;
pub(super) use harden::{declare_markers, harden_op};
pub use lint::{Finding, FindingKind, Lint, lint};
