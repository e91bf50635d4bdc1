//! Branches and loops as closures. They become `scf` ops, so a cursor never leaves its block.

mod bounds;
mod branch;
pub mod carried;
mod construct;
pub mod exits;
mod fit;
pub mod flatten;
pub mod groups;
pub mod loops;
mod wide;
