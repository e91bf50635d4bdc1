//! Where the values of a warp are.

/// The threads of a warp.
pub const LANES: usize = 32;

/// One value for each thread of a warp.
pub type Lanes = [u64; LANES];

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// In a program, the number of one of the instruction's registers.
    Register(u32),
    /// Lives until the instruction ends.
    Temporary(u32),
    Constant(u32),
}
