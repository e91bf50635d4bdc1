//! A small compiler and seven kernels, written as a user of `nvvm-ops` would write them.
#![forbid(unsafe_code)]

pub mod checks;
pub mod compiler;
pub mod kernels;
