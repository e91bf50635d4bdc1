//! A small compiler and five kernels, written as a user of `nvvm-ops` would write them.
#![forbid(unsafe_code)]

pub mod compiler;
pub mod kernels;
