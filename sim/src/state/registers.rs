//! Registers by lane, with what the checks know of each.

use crate::lanes::{self, LaneSet};
use nvvm_model::does::{LANES, Lanes};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub struct Status {
    /// The lanes whose value hangs on something that nothing wrote.
    pub unknown: LaneSet,
    /// The site that read it. `None` for a register that was never set.
    pub origin: Option<u32>,
    /// Whether the file says which bits; otherwise all are unknown.
    is_partial: bool,
    /// If a product in the background gives this value: the warp's time when it started, and its site.
    pub owner: Option<(std::num::NonZeroU32, u32)>,
}

#[derive(Default)]
pub struct File {
    pub values: Vec<Lanes>,
    /// Empty without checks.
    pub status: Vec<Status>,
    unknown_bits: FxHashMap<usize, Box<Lanes>>,
}

impl Status {
    #[inline(always)]
    pub fn is_plain(&self, lanes: LaneSet) -> bool {
        self.unknown & lanes == 0 && self.owner.is_none()
    }

    /// These lanes get values that are known and ready.
    #[inline(always)]
    pub fn clear(&mut self, lanes: LaneSet) {
        self.unknown &= !lanes;
        self.owner = None;
    }
}

impl File {
    pub fn grow(&mut self, length: usize, checks: bool) {
        if length > self.values.len() {
            self.values.resize(length, [0; LANES]);
            self.status.resize(if checks { length } else { 0 }, Status { unknown: LaneSet::MAX, ..Status::default() });
        }
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.status.clear();
        self.unknown_bits.clear();
    }

    /// The unknown bits of each lane.
    pub fn unknown(&self, index: usize) -> Lanes {
        let Status { unknown, is_partial, .. } = self.status.get(index).copied().unwrap_or_default();
        let bits = self.unknown_bits.get(&index).filter(|_| is_partial);
        std::array::from_fn(|lane| if unknown >> lane & 1 == 0 { 0 } else { bits.map_or(u64::MAX, |bits| bits[lane]) })
    }

    pub fn set_unknown(&mut self, index: usize, set: LaneSet, bits: &Lanes, origin: Option<u32>) {
        let mut all = self.unknown(index);
        lanes::each(set).for_each(|lane| all[lane] = bits[lane]);
        let Some(status) = self.status.get_mut(index) else { return };
        let kept = status.origin.filter(|_| status.unknown & !set != 0);
        (status.unknown, status.origin) = (lanes::nonzero(&all), origin.or(kept));
        status.is_partial = all.iter().any(|bits| ![0, u64::MAX].contains(bits));
        if status.is_partial {
            **self.unknown_bits.entry(index).or_default() = all;
        }
    }
}
