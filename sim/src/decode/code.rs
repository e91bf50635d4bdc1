//! A decoded kernel, and where things lie in its memory.

use crate::surroundings::StandIn;
use nvvm_model::does::{Lanes, Slot, Step};
use std::ops::Range;

/// Each function's first registers are the machine's own. This one has the address of its frame.
pub const FRAME_REGISTER: u32 = 0;
/// The block's rank, in its place in a shared address.
pub const SHARED_REGISTER: u32 = 1;
/// The address of dynamic shared memory.
pub const DYNAMIC_REGISTER: u32 = 2;
/// Takes the results that `_` throws away.
pub const SINK_REGISTER: u32 = 3;

/// A shared address has its block's rank from this bit up.
pub const RANK_SHIFT: u32 = 24;
/// The driver keeps the shared memory below this.
pub const SHARED_START: u64 = 1024;
/// In the window of parameters, the kernel's lie below this, and a thread's stack above.
pub const LOCAL_START: u64 = 1 << 16;
/// A function's address is this plus its number.
pub const FUNCTIONS_START: u64 = 0x7b00 << 32;
/// A stand-in is called as a function whose address is this plus its number.
pub const STAND_INS_START: u64 = FUNCTIONS_START + (1 << 31);
/// Each piece of global memory lies in the middle of its own stretch of this many bits, so that a stray access
/// never lands in another.
pub const GLOBAL_SHIFT: u32 = 34;
pub const MAX_GLOBALS: usize = (FUNCTIONS_START >> GLOBAL_SHIFT) as usize - 1;
pub const MAX_GLOBAL_BYTES: u64 = 1 << (GLOBAL_SHIFT - 2);

pub fn global_address(index: usize) -> u64 {
    (2 * index as u64 + 3) << (GLOBAL_SHIFT - 1)
}

#[derive(Default)]
pub struct Code {
    pub name: String,
    pub file: String,
    /// The `90` of `sm_90a`.
    pub sm: u32,
    /// The kernel's directives, such as `reqntid`.
    pub settings: Vec<(String, Vec<u64>)>,
    pub parameters: Vec<Parameter>,
    /// The kernel first.
    pub routines: Vec<Routine>,
    /// Of all the routines. An instruction's index is its *site*.
    pub instructions: Vec<Instruction>,
    pub sites: Vec<Site>,
    pub steps: Vec<Step>,
    pub constants: Vec<Lanes>,
    /// The most that one instruction needs.
    pub temporaries: u32,
    /// The lists of calls.
    pub passed: Vec<Vec<Passed>>,
    /// Each with the slots of its single operands.
    pub stand_ins: Vec<(StandIn, Vec<Vec<Slot>>)>,
    /// The lists of `.branchtargets`.
    pub label_lists: Vec<Vec<u32>>,
    /// The names and first contents of the variables in global memory.
    pub globals: Vec<(String, Vec<u8>)>,
    pub constant_bytes: Vec<u8>,
    pub static_shared: u64,
    /// The lowest shared address that it may use. Only a kernel that asks where the driver's part is may touch that.
    pub reserved_start: u64,
    pub files: Vec<(u64, String)>,
}

pub use nvvm_model::launch::Parameter;

#[derive(Default)]
pub struct Routine {
    pub name: String,
    /// Its first instruction. One that is only declared has none.
    pub entry: Option<u32>,
    pub registers: u32,
    pub frame_bytes: u64,
    pub frame_align: u64,
    pub parameters: Vec<Passed>,
    pub results: Vec<Passed>,
}

/// Where an argument or a result of a call is, and how many bytes it has.
#[derive(Clone, Copy)]
pub enum Passed {
    Value(Slot, usize),
    InFrame(u64, usize),
}

pub struct Instruction {
    pub steps: Range<u32>,
    /// The predicate, and whether it is negated.
    pub guard: Option<(Slot, bool)>,
    /// Of lanes that have parted, those at the lowest rank run first, so that they catch up with the others.
    pub rank: u32,
    /// Whether a jump may lead here.
    pub is_target: bool,
    pub reading: Reading,
}

/// How a load races.
#[derive(Clone, Copy)]
pub enum Reading {
    AsOrdered,
    /// It is `volatile`, but its value decides nothing, so it polls no flag. It gets whatever happens to be there.
    Data,
    /// A compare-and-swap checks its value, so an atomic write may overtake it.
    Guess,
    /// The compiler widened it, and says which bytes are used. The others may lie anywhere.
    Part(u32),
}

#[derive(Clone, Copy)]
pub struct Site {
    pub line: u32,
    pub column: u32,
    /// The file's number, the line and the column of its `.loc`.
    pub source: Option<[u64; 3]>,
}

impl Code {
    pub fn setting(&self, name: &str) -> Option<&[u64]> {
        self.settings.iter().find(|(known, _)| known == name).map(|(_, values)| &values[..])
    }

    /// Where dynamic shared memory starts. Compilers count on this alignment without asking for it.
    pub fn dynamic_start(&self) -> u64 {
        (SHARED_START + self.static_shared).next_multiple_of(1024)
    }
}
