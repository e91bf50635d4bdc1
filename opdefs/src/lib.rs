//! The definition language of `nvvm-ops`: syntax, then a checked model, then emitters.
//!
//! This crate serves `nvvm-opgen` and `nvvm-macros`, which pin its exact version. It has no stable
//! interface of its own.
#![doc(hidden)]
#![allow(missing_docs)]

// The parser that pest derives names it.
extern crate alloc;

mod check;
mod code;
mod definitions;
pub mod describe;
mod diagnostic;
pub mod emit;
pub mod limits;
mod load;
pub mod names;
pub mod signature;
pub mod source;
pub mod syntax;

pub use definitions::{Definitions, EnumDef, Omission, OpDef};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use source::{Source, Span};

/// Parses and checks files, and those that they include.
pub fn check(roots: Vec<Source>) -> Result<Definitions, Diagnostics> {
    check_for_llvm(roots, nvvm_model::pipeline::LLVM_MAJOR)
}

/// As [`check`], with conditions on `llvm` decided for that major version.
pub fn check_for_llvm(roots: Vec<Source>, llvm: u16) -> Result<Definitions, Diagnostics> {
    check::check(load::load(roots), llvm)
}

/// One file's tokens, if it parses. It is not checked, and its includes are not followed.
pub fn tokens(source: &Source) -> Result<Vec<syntax::Token>, Diagnostics> {
    syntax::tokens(source.text).map_err(|list| Diagnostics { sources: vec![source.clone()], list })
}
