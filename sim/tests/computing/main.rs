//! What the instructions that only compute give.

mod floats;
mod instructions;
