//! What an op computes.
//!
//! A `does` block is a [`Term`]. For one variant, it is specialised into a [`Program`]: a straight line of
//! [`Operation`]s on values and [`Action`]s on the machine. The simulator runs that over a warp, and `fold` over
//! one lane.

mod bits;
pub mod float;
mod format;
mod host;
mod operation;
mod primitive;
mod program;
mod slot;
mod tree;
mod types;
mod words;

pub use bits::{little_endian, mask, sign_extend};
pub use format::{Exact, Format, Number};
pub use operation::{Operation, Relation, Runner};
pub use primitive::{Action, Argument, Data, Gives, In, Pointer, Primitive, Source};
pub use program::{Constant, Program, Step};
pub use slot::{LANES, Lanes, Slot};
pub use tree::{Builtin, Function, Term};
pub use types::{MAX_BITS, Type};
pub use words::*;
