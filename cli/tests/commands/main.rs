//! `nvvm-opgen`, run as a user runs it.
#![cfg(unix)]

mod documentation;
mod dump;
mod generate;
mod inputs;
mod proofs;
mod queries;
mod support;
mod usage;
mod verify;
