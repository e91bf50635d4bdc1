//! `check` refuses an op that claims one effect less, or the op is listed here with the reason why it cannot.

use nvvm_model::{
    OpInfo,
    op::{Effect, Search, Step, Variant},
    specialise::{Ports, samples, specialise, unclaimed},
    support::parallel,
};
use nvvm_opdefs::Source;
use std::collections::BTreeSet;

/// A reason starts a line. Each indented line under it has an effect, a colon, and ops.
const UNSEEN: &str = include_str!("weakening.txt");

/// The op without one of its effects, and with a read in place of each write.
fn weakened(op: &'static OpInfo) -> Vec<(usize, &'static OpInfo)> {
    let mut all = Vec::new();
    for (index, &(effect, when)) in op.effect_rules.iter().enumerate() {
        let as_read = if let Effect::Writes(place) = effect { Some(Effect::Reads(place)) } else { None };
        for weaker in [Some(Effect::Pure), as_read].into_iter().flatten().filter(|weaker| *weaker != effect) {
            let mut rules = op.effect_rules.to_vec();
            rules[index] = (weaker, when);
            all.push((index, &*Box::leak(Box::new(OpInfo { effect_rules: rules.leak(), ..*op }))));
        }
    }
    all
}

/// What `check` lets the op leave out.
fn unseen(op: &'static OpInfo) -> BTreeSet<(String, &'static str)> {
    let program = |variant: &Variant| specialise(variant, &Ports::of(variant)).ok();
    let variants = Vec::from_iter(samples(op).into_iter().map(|variant| (program(&variant), variant)));
    let unseen = weakened(op).into_iter().filter_map(|(index, weak)| {
        let (mut lost, mut applies) = (BTreeSet::new(), false);
        for (program, variant) in &variants {
            let weak = Variant { op: weak, values: variant.values.clone() };
            if program.as_ref().is_some_and(|program| unclaimed(&weak, program).is_some()) {
                return None;
            }
            applies |= variant.holds(&op.effect_rules[index].1) == Some(true);
            // What a cluster has beyond shared memory has no name.
            lost.insert(
                variant.effects().without(weak.effects()).to_string().replace("pure, ", "").replace("()", "(cluster)"),
            );
        }
        // A class may bring an effect that no variant of this op has.
        Search::new(op).deciding([op.effect_rules[index].1]).walk(&mut |variant, whole| {
            if whole && !applies && variant.holds(&op.effect_rules[index].1) == Some(true) {
                lost.insert(format!("untried {:?}", op.effect_rules[index].0));
            }
            Step::Descend
        });
        lost.into_iter().rfind(|lost| lost != "pure").map(|lost| (lost, op.name))
    });
    unseen.collect()
}

#[test]
fn weakening_any_one_effect_is_refused_or_explained() {
    let definitions = nvvm_opdefs::check(Source::embedded()).unwrap_or_else(|errors| panic!("{errors}"));
    let ops = definitions.ops.iter().chain(&definitions.notation).map(|item| item.info).filter(|op| op.does.is_some());
    let found = BTreeSet::from_iter(parallel(&Vec::from_iter(ops), |op| unseen(op)).into_iter().flatten());
    let lines = UNSEEN.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(": "));
    let listed = BTreeSet::from_iter(lines.flat_map(|(effect, ops)| ops.split(' ').map(|op| (effect.to_string(), op))));
    assert_eq!(Vec::from_iter(found.difference(&listed)), [] as [&(String, &str); 0], "`check` accepts these");
    assert_eq!(Vec::from_iter(listed.difference(&found)), [] as [&(String, &str); 0], "these are refused now");
}
