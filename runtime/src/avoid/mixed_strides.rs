//! When it joins loads and stores into vectors, LLVM compares two addresses by their base and their index, and forgets
//! the sizes of their elements. So `bytes[i]` and `words[i]` of one buffer are taken for one place.
//!
//! Where a function steps through one object in several types, each step is spelt out in bytes.

use super::{Outcome, support::address_in_bytes};
use crate::ffi::llvm::{Instruction, Machine, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::successors;

/// The function and the object of a step whose last index is no constant.
fn place(step: Instruction) -> Option<[usize; 2]> {
    let object = successors(Some(step.value()), |address| address.base()).last()?;
    (!step.operands().last()?.is_constant()).then(|| [step.function().value().id(), object.id()])
}

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let (steps, mut types, mut mixed) = (module.all(&[Op::GEP]), FxHashMap::default(), FxHashSet::default());
    let places = Vec::from_iter(steps.into_iter().filter_map(|step| Some((step.value(), place(step)?))));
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
