//! The definition language, from text to emitted Rust.

mod classes;
mod constructs;
mod conversions;
mod does;
mod errors;
mod expressions;
mod fingerprints;
mod hiding;
mod limits;
mod meanings;
mod names;
mod own;
mod properties;
mod recogniser;
mod support;
mod text;
mod types;
mod versions;
mod weakening;
