//! What an optimiser wrongly concludes of a pointer parameter when an op hides its access through it.

use crate::effects::{EffectSet, Resource};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// LLVM's promises of how a function uses a pointer. Any access can break the first two, and only a write the last.
pub const PARAMETER_PROMISES: [&str; 3] = ["readnone", "writeonly", "readonly"];

/// The promises that each value of one function cannot keep. `uses` are the operands of the ops that hid their
/// effects, and `sources` gives the values that a value is worked out from.
pub fn broken_promises<V: Copy + Eq + Hash>(
    uses: &[(V, EffectSet)],
    is_kernel: bool,
    sources: impl Fn(V) -> Vec<V>,
) -> FxHashMap<V, &'static [&'static str]> {
    // A kernel is only given global memory, so a copy into shared memory leaves its `readonly` true.
    let pointee = if is_kernel { Resource::Global } else { Resource::Memory };
    let mut broken = FxHashMap::default();
    for (must_write, promises) in [(true, &PARAMETER_PROMISES[..]), (false, &PARAMETER_PROMISES[..2])] {
        let breaks = |effects: EffectSet| effects.writes(pointee) || (!must_write && effects.reads(pointee));
        let mut open = Vec::from_iter(uses.iter().filter(|(_, effects)| breaks(*effects)).map(|(value, _)| *value));
        while let Some(value) = open.pop() {
            broken.entry(value).or_insert_with(|| {
                open.extend(sources(value));
                promises
            });
        }
    }
    broken
}
