//! Where a program keeps things in memory. The printer and the judge must agree on it.

use nvvm_model::{
    EffectSet,
    op::{Space, Ty},
};

/// The distance between two lanes' cells.
pub const CELL_BYTES: usize = 64;
/// The distance between two lanes' scratch memory.
pub const SCRATCH_BYTES: usize = 1 << 14;
/// Where in scratch memory the counters of polled loops start.
pub const COUNTERS_OFFSET: usize = 2048;
/// The room for one input. The first such room holds a pointer to each region.
pub const INPUT_BYTES: usize = 1024;

/// A buffer of the judge's made-up machine. No two overlap, whatever their address spaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Inputs,
    /// Where a value goes so that the compiler loses track of it.
    Scratch,
    Global,
    Shared,
    Local,
    ReadOnly,
}

impl Region {
    pub const ALL: [Self; 6] = [Self::Inputs, Self::Scratch, Self::Global, Self::Shared, Self::Local, Self::ReadOnly];

    pub fn start(self) -> u64 {
        (self as u64 + 1) << 24
    }

    /// The region that an address lies in, and how far into it.
    pub fn of(address: u64) -> Option<(Self, usize)> {
        let region = Self::ALL.into_iter().find(|region| region.start() >> 24 == address >> 24)?;
        Some((region, (address - region.start()) as usize))
    }
}

/// Where among the inputs an op with these effects finds its operand.
pub fn input_offset(ty: Ty, number: usize, effects: EffectSet) -> usize {
    let region = match ty.space() {
        None => return (number + 1) * INPUT_BYTES,
        Some(_) if effects.contains(EffectSet::INVARIANT) => Region::ReadOnly,
        Some(Space::Constant | Space::Tensor) => Region::ReadOnly,
        Some(Space::Shared | Space::Cluster) => Region::Shared,
        Some(Space::Local) => Region::Local,
        Some(_) => Region::Global,
    };
    region as usize * 8
}

pub fn size_of(ty: Ty) -> usize {
    ty.bits().div_ceil(8) as usize
}

/// How many parts of a result a program can choose from.
pub fn part_count(ty: Ty) -> usize {
    if let Ty::Struct(count, ..) = ty { count.into() } else { size_of(ty).div_ceil(4) }
}

/// The offset in bytes of a part of a result, and its width in bits.
pub fn part_of(ty: Ty, part: usize) -> (usize, u32) {
    let stride = if matches!(ty, Ty::Struct(..)) { size_of(ty.member()) } else { 4 };
    (part * stride, ty.member().bits().min(32))
}
