//! Where in a run something happened.

/// An instruction, as one thread ran it.
#[derive(Clone, Copy)]
pub struct Spot {
    pub site: u32,
    pub block: u32,
    pub thread: u32,
}
