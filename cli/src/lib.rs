//! What the commands share: finding their inputs, writing their results, and showing what they found.
//!
//! It links no LLVM, and has no stable interface of its own.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod console;
pub mod definitions;
pub mod files;
pub mod findings;
pub mod folders;
pub mod input;
