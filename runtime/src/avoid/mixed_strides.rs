//! When it joins loads and stores into vectors, LLVM compares two addresses by their base and their index, and forgets
//! the sizes of their elements. So `bytes[i]` and `words[i]` of one buffer are taken for one place.
//!
//! Where a function steps through one object in several types, each step is spelt out in bytes.

use super::{
    Outcome,
    support::{Origins, address_in_bytes},
};
use crate::ffi::llvm::{Machine, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let (mut origins, mut types, mut mixed) = (Origins::default(), FxHashMap::default(), FxHashSet::default());
    let mut steps = module.all(&[Op::GEP]);
    steps.retain(|step| step.operands().last().is_some_and(|index| !index.is_constant()));
    let places =
        Vec::from_iter(steps.iter().map(|step| (step.value(), [step.function().value(), origins.of(step.value())])));
    for (step, place) in &places {
        if *types.entry(place).or_insert(step.pointee()) != step.pointee() {
            mixed.insert(place);
        }
    }
    let chosen =
        FxHashSet::from_iter(places.iter().filter(|(_, place)| mixed.contains(place)).map(|(step, _)| step.id()));
    let layout = module.layout();
    module.replace(&[Op::GEP], |b, step| {
        let step = Some(step.value()).filter(|step| chosen.contains(&step.id()))?;
        address_in_bytes(b, &layout, step, step.operand(0)?)
    });
    Ok(())
}
