//! A program as a `.mlir` file that the judge can read back.
//!
//! The MLIR is for people and for other tools. Above it, comments hold the program itself as
//! nested lists, such as `(store (shared 0 volatile) lane)`.

mod read;
mod write;

use std::fmt::Debug;

/// Starts each line of the lists.
const MARK: &str = "//| ";

/// The name of a case with no fields.
fn word(case: impl Debug) -> String {
    format!("{case:?}").to_lowercase()
}

/// Text as one word.
fn squeezed(text: impl ToString) -> String {
    text.to_string().replace(char::is_whitespace, "~").replace('(', "{").replace(')', "}")
}
