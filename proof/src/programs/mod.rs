//! Random programs, and a judge of whether a compiler keeps their meaning.
//!
//! A [`Catalogue`] makes programs from a seed. A [`Judge`] takes each through a compiler, runs its
//! source and its PTX lane by lane, and shrinks what fails. `docs/random-programs.md` says what
//! that proves.

pub mod ast;
mod case;
mod judge;
pub mod layout;
mod make;
mod mlir;
mod random;
mod shrink;
mod survey;
mod ways;

pub use ast::Program;
pub use judge::{Compiler, Fault, FaultKind, Judge, Way};
pub use make::Catalogue;
pub use mlir::Dress;
pub use survey::{Failure, Sample, Survey};
pub use ways::Compilers;
