//! Random programs that compute real values.
//!
//! A seed gives a [`Plan`], and that a [`Case`]: the program as MLIR, together with a twin that needs nothing of a GPU.
//! LLVM runs the twin on the host. The [`Judge`] holds the simulator's run of the PTX against that.

mod case;
mod host;
mod inputs;
mod judge;
mod plan;
mod recipes;
mod ty;
mod writer;

pub use case::Case;
pub use judge::Judge;
pub use plan::Plan;

/// Of the one block: two warps.
const THREADS: u32 = 64;
