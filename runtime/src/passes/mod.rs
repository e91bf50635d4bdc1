//! Checks, lints, hardens and optimises IR by the declared effects. The rules are those of `nvvm-analysis`.

pub mod check;
mod cse;
mod dce;
mod describe;
pub mod harden;
mod lint;
mod pass;
mod pin;
mod placement;
pub mod repair;
pub mod series;
mod stencils;
mod tags;
mod workarounds;

pub mod api {
    pub use super::{
        check::check,
        harden::harden,
        lint::lint,
        pass::{cse_pass, dce_pass, harden_pass},
    };
    pub use nvvm_analysis::{Finding, FindingKind, Lint, Severity};
}
