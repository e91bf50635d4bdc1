//! Runs PTX on the CPU, and finds its races, deadlocks and missed waits.
//!
//! Depend on `nvvm-ops` with its `sim` feature, which re-exports all of this that is meant for use.

// Each of these uses only those above it.
mod finding;
mod lanes;
mod product;
#[doc(hidden)]
pub mod surroundings;
mod timeline;

mod launch;

mod check;
mod decode;

mod state;

mod run;

pub use decode::Kernel;
#[doc(hidden)]
pub use decode::Reader;
pub use finding::{Finding, Kind, Place, Severity};
pub use launch::{Options, Progress, Report};
#[doc(inline)]
pub use nvvm_model::launch::{Argument, Buffer, Launch, MapElement, TensorMap};
pub use timeline::Span;
