//! Lets a caller take the place of some instructions, and of all memory but the stack and the parameters.
//!
//! Random programs need this: they hold ops whose operands are made up, which no real machine could run.

/// An instruction that the caller may run in the simulator's place.
#[derive(Clone, Debug)]
pub struct StandIn {
    /// For a read of a special register, that register's name.
    pub name: String,
    /// Its single operands, from the left.
    pub leaves: Vec<Leaf>,
}

/// A single operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leaf {
    /// A register, by a number that is its own within the function.
    Register {
        /// The number.
        id: u32,
        /// Its width.
        bits: u32,
    },
    /// Anything else that has a value, with its width if that is fixed.
    Value(Option<u32>),
    /// `_`
    Sink,
}

/// Is asked about each instruction, whether to stand in for it. Its second argument tells whether the instruction
/// only computes, jumps, calls or returns.
pub type Chooser<'a> = &'a mut dyn FnMut(&StandIn, &mut dyn FnMut() -> bool) -> bool;

/// What a single operand holds.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// Its value.
    pub bits: u128,
    /// Whether it comes from asynchronous work that no wait has followed.
    pub is_pending: bool,
    /// Set it to give a register new `bits`.
    pub is_written: bool,
}

/// What a stand-in has done, besides writing registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Performed {
    /// What it wrote is pending.
    pub starts: bool,
    /// All that was pending is ready.
    pub waits: bool,
    /// The thread ends.
    pub exits: bool,
}

/// The caller's side of a run. It is called for one thread at a time.
pub trait Surroundings {
    /// Fills `bytes` from memory.
    fn load(&mut self, address: u64, bytes: &mut [u8], is_volatile: bool);

    /// Writes them.
    fn store(&mut self, address: u64, bytes: &[u8], is_volatile: bool);

    /// `sites` has the number of the instruction, and then that of each call that led to it.
    fn perform(&mut self, stand_in: &StandIn, sites: &[u32], values: &mut [Held]) -> Performed;
}
