//! Holds an op's declared effects against what it does, and picks the variants to do that for.

use crate::{
    does::{Action, Program},
    effects::{EffectSet, Resource},
    op::{Effect, OpInfo, Place, Search, Space, Step, Variant},
    support::digest,
};

/// An op with more distinct variants than this is checked on so many, spread over the values of its fields.
const SAMPLES: usize = 24;
/// How many values the search for one sample may try.
const SAMPLE_STEPS: usize = 2000;

/// The effects that a variant has by its program, and does not declare.
pub fn unclaimed(variant: &Variant, program: &Program) -> Option<EffectSet> {
    let is_generic = |field: usize| variant.values[field].types().iter().any(|ty| ty.space() == Some(Space::Generic));
    // A definition may say where its generic pointer leads.
    let narrowed = variant.effect_rules().map(|effect| match effect {
        Effect::Reads(Place(_, Some(field))) if is_generic(field) => EffectSet::reading(Resource::Memory),
        Effect::Writes(Place(_, Some(field))) if is_generic(field) => EffectSet::writing(Resource::Memory),
        _ => EffectSet::PURE,
    });
    let (narrowed, claimed) = (narrowed.fold(EffectSet::PURE, EffectSet::and), variant.effects());
    let reads = if claimed.and(narrowed).reads(Resource::Memory) { EffectSet::INVARIANT } else { EffectSet::PURE };
    // That excuses only what may reach any memory, and not the op's other pointers.
    let left = program.actions().map(Action::effects).map(|effects| {
        let anywhere = [EffectSet::reading(Resource::Memory), EffectSet::writing(Resource::Memory)];
        anywhere
            .into_iter()
            .filter(|all| narrowed.contains(*all) && effects.contains(*all))
            .fold(effects, EffectSet::without)
    });
    Some(left.fold(EffectSet::PURE, EffectSet::and).without(claimed.and(reads)))
        .filter(|missing| *missing != EffectSet::PURE)
}

/// A search of the variants that differ in what they do or declare.
pub fn distinct_variants(op: &'static OpInfo) -> Search {
    let outer = op.does.into_iter().flat_map(|does| does.outer).copied();
    Search::new(op).deciding(outer.chain(op.effect_rules.iter().map(|(_, when)| *when)))
}

/// All the distinct variants of a small op, and some of a large one.
pub fn samples(op: &'static OpInfo) -> Vec<Variant> {
    let mut all = Vec::new();
    distinct_variants(op).walk(&mut |variant, whole| {
        all.extend(whole.then(|| variant.clone()));
        if all.len() > SAMPLES { Step::Stop } else { Step::Descend }
    });
    if all.len() > SAMPLES {
        all.truncate(1);
        for seed in 1..SAMPLES {
            let mut variant = Variant::unknown(op);
            all.extend(decide(&mut variant, 0, seed, &mut { SAMPLE_STEPS }).then_some(variant));
        }
    }
    all
}

/// Gives each field from `index` on a value that `seed` picks, or else the next that works.
fn decide(variant: &mut Variant, index: usize, seed: usize, steps_left: &mut usize) -> bool {
    if index == variant.values.len() {
        return true;
    }
    let mut options = variant.options(index);
    // Every value of a field comes up within as many seeds as it has values.
    let turn = seed + digest((index, seed / options.len().max(1))) as usize % 1024;
    let first = turn.checked_rem(options.len()).unwrap_or(0);
    options.rotate_left(first);
    for option in options {
        let Some(left) = steps_left.checked_sub(1) else { break };
        (*steps_left, variant.values[index]) = (left, option);
        variant.complete(index);
        if variant.check_field(index).is_ok()
            && variant.check_constraints().is_ok()
            && decide(variant, index + 1, seed, steps_left)
        {
            return true;
        }
    }
    variant.values[index] = crate::op::Value::Unknown;
    false
}
