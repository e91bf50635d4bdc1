//! Sets of a warp's lanes, with one bit for each.

use nvvm_model::does::Lanes;

pub type LaneSet = u32;

/// The lanes of a set, from the lowest.
#[inline(always)]
pub fn each(mut set: LaneSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| first(set))?;
        set &= set - 1;
        Some(lane)
    })
}

#[inline(always)]
pub fn first(set: LaneSet) -> usize {
    set.trailing_zeros() as usize % 32
}

/// Those of `among` that pass a test.
#[inline(always)]
pub fn filter(among: LaneSet, mut test: impl FnMut(usize) -> bool) -> LaneSet {
    each(among).fold(0, |set, lane| set | LaneSet::from(test(lane)) << lane)
}

/// The lanes whose value is not 0.
#[inline(always)]
pub fn nonzero(values: &Lanes) -> LaneSet {
    values.iter().enumerate().fold(0, |set, (lane, value)| set | LaneSet::from(*value != 0) << lane)
}

/// Splits a set into groups that have one key.
pub fn groups<K: PartialEq>(mut set: LaneSet, key: impl Fn(usize) -> K) -> impl Iterator<Item = (K, LaneSet)> {
    std::iter::from_fn(move || {
        let own = (set != 0).then(|| key(first(set)))?;
        let group = filter(set, |lane| key(lane) == own);
        set &= !group;
        Some((own, group))
    })
}
