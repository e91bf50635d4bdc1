//! What the instructions that only compute give.

mod floats;
mod folding;
mod instructions;
