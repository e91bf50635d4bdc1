//! Checks, lints, hardens and optimises IR by the declared effects.

pub mod assembly;
mod call_graph;
pub mod check;
mod cse;
mod dce;
mod dominance;
mod edges;
pub mod finding;
pub mod functions;
pub mod harden;
mod harm;
mod lint;
mod loads;
mod parameters;
mod pass;
mod pending;
mod placement;
mod promises;
pub mod series;
mod stencils;
mod tags;

pub mod api {
    pub use super::{
        check::check,
        finding::{Finding, FindingKind, Severity},
        harden::harden,
        lint::{Lint, lint},
        pass::{cse_pass, dce_pass, harden_pass},
    };
}
