//! What the tensor cores remember between instructions.

#[derive(Default)]
pub struct OfWarp {}

#[derive(Default)]
pub struct OfBlock {}
