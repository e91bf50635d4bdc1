//! The C APIs behind safe types. This folder holds all of the libraries' `unsafe`.

pub mod isolate;
pub mod mlir;
mod trash;

pub use trash::Trash;
