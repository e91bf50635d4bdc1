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
mod own;
pub mod signature;
pub mod source;
pub mod syntax;

pub use check::{Checked, vocabulary};
pub use definitions::{Definitions, EnumDef, FunctionDef, Omission, OpDef};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use load::{Session, identity};
pub use source::{Source, Span};

/// Parses and checks files, and those that they include.
pub fn check(roots: Vec<Source>) -> Result<Definitions, Diagnostics> {
    check_for_llvm(roots, nvvm_model::pipeline::LLVM_MAJOR)
}

/// As [`check()`], with conditions on `llvm` decided for that major version.
pub fn check_for_llvm(roots: Vec<Source>, llvm: u16) -> Result<Definitions, Diagnostics> {
    let Checked { definitions, errors, .. } = check_loaded(load::load(roots), llvm);
    if errors.is_empty() { Ok(definitions) } else { Err(Diagnostics { sources: definitions.sources, list: errors }) }
}

/// Checks for an editor: it gives what is sound beside the errors, and where each name is declared.
pub fn analyse(roots: Vec<Source>, session: &mut Session) -> Checked {
    check_loaded(load::load_in(session, roots), nvvm_model::pipeline::LLVM_MAJOR)
}

fn check_loaded(loaded: load::Loaded, llvm: u16) -> Checked {
    let mut checked = check::check(loaded, llvm);
    own::hold_against_built_in(&mut checked);
    checked.errors.sort();
    checked.errors.dedup_by(|later, earlier| (later.span, &later.message) == (earlier.span, &earlier.message));
    checked.errors.truncate(limits::MAX_ERRORS);
    checked
}

/// One file's tokens, if it parses. It is not checked, and its includes are not followed.
pub fn tokens(source: &Source) -> Result<Vec<syntax::Token>, Diagnostics> {
    syntax::tokens(source.text).map_err(|list| Diagnostics { sources: vec![source.clone()], list })
}
