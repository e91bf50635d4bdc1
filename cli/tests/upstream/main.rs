//! Drives `nvvm-opgen sync`, `coverage`, `diff` and `fmt` against the real tools and upstream's real files.

mod coverage;
mod diff;
mod discover;
mod drafts;
mod fmt;
mod lock;
mod ptxas;
mod released;
mod support;
mod sync;
