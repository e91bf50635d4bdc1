//! Reads PTX, and runs it on one lane.

mod code;
mod integer;
mod parse;
mod run;

pub use code::{Action, Atom, Function};
pub use parse::Module;
pub use run::{Access, Machine, Meaning, Meanings};
