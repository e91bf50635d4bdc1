//! The C APIs behind safe types. This folder holds all of the libraries' `unsafe`.

pub mod blocks;
pub mod child;
pub mod llvm;
pub mod mlir;
pub mod places;
pub mod printing;
pub mod running;
pub mod stack;
mod trash;
pub mod worker;

pub use trash::Trash;
