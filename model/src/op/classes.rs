//! Picks the variants, and the targets, that stand for an op in its tests and examples.

use super::{
    Effect, Expr, Lack, MAX_SEARCH_STEPS, OpInfo, Place, Search, Step, Variant,
    frontier::{Frontier, Question},
};
use crate::{
    error::{Error, ErrorKind, Result},
    target::Target,
};
use rustc_hash::FxHashSet;
use std::hash::Hash;

/// A search that ends within this many places is quicker without a frontier.
const PLACES_BEFORE_FRONTIER: usize = 24;

/// How many places a search remembers, and how many numbers in all. Past either, it only loses speed.
const MOST_PLACES: usize = 100_000;
const MOST_NUMBERS: usize = 4_000_000;

/// Tests aim at the oldest GPU from this one on, which every current ptxas knows.
pub const PREFERRED_SM: u16 = 80;

impl Search {
    /// The plainest variant for each value of `key`, which is `None` while it hangs on unknown fields.
    /// It counts `steps` down, and at 0 the list may be short.
    pub fn classes<K: Eq + Hash>(self, steps: &mut usize, key: impl Fn(&Variant) -> Option<K>) -> Vec<Variant> {
        self.classes_of_places(steps, |variant, _| key(variant).ok_or(Step::Descend))
    }

    /// Like `classes`, and far quicker, for a key that is made of the answers to `groups`. `key` gives what the
    /// settled groups amount to, and whether the others can no longer change that.
    pub(super) fn classes_by<K: Eq + Hash>(
        self,
        steps: &mut usize,
        groups: &[Vec<Question>],
        key: impl Fn(&Variant) -> (K, bool),
    ) -> Vec<Variant> {
        let (mut frontier, mut places, mut visits, mut numbers) = (None, FxHashSet::default(), 0, 0);
        let search = self.deciding(groups.iter().flatten().map(|question| question.expr));
        search.classes_of_places(steps, |variant, depth| {
            let (so_far, is_final) = key(variant);
            if is_final {
                return Ok(so_far);
            }
            visits += 1;
            if visits <= PLACES_BEFORE_FRONTIER {
                return Err(Step::Descend);
            }
            let answers = frontier.get_or_insert_with(|| Frontier::new(variant.op, groups)).place(variant, depth);
            let place = (depth, so_far, answers);
            if places.contains(&place) {
                return Err(Step::SkipRepeat);
            }
            if places.len() < MOST_PLACES && numbers < MOST_NUMBERS {
                numbers += place.2.len() + groups.len();
                places.insert(place);
            }
            Err(Step::Descend)
        })
    }

    /// `key` gives the class of all below a place, or else what to do there.
    fn classes_of_places<K: Eq + Hash>(
        mut self,
        steps: &mut usize,
        mut key: impl FnMut(&Variant, usize) -> std::result::Result<K, Step>,
    ) -> Vec<Variant> {
        self.steps_left = *steps;
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        self.walk_by_depth(&mut |variant, depth| match key(variant, depth) {
            Ok(key) if seen.contains(&key) => Step::Skip,
            Ok(key) if depth == variant.values.len() => {
                seen.insert(key);
                found.push(variant.clone());
                Step::Skip
            }
            Ok(_) => Step::Descend,
            Err(step) => step,
        });
        *steps = self.steps_left;
        found
    }
}

/// The operand through which an effect acts, if a call may leave it out.
fn optional_pointer(op: &OpInfo, effect: Effect) -> Option<usize> {
    let (Effect::Reads(Place(_, field)) | Effect::Writes(Place(_, field))) = effect else { return None };
    field.filter(|field| op.fields[*field].optional)
}

/// One variant for each way in which an op's effects, lowering or guards can differ.
pub fn test_classes(op: &'static OpInfo) -> Vec<Variant> {
    test_classes_within(op, &mut { MAX_SEARCH_STEPS })
}

pub fn test_classes_within(op: &'static OpInfo, steps: &mut usize) -> Vec<Variant> {
    let lowerings =
        op.lowerings.iter().flat_map(|lowering| lowering.lacks.iter().map(|(_, when)| when).chain([&lowering.when]));
    let pointers = op
        .effect_rules
        .iter()
        .filter_map(|(effect, _)| optional_pointer(op, *effect))
        .map(Expr::Field)
        .collect::<Vec<_>>();
    let conditions = op.effect_rules.iter().map(|(_, when)| when).chain(lowerings).copied().chain(pointers);
    let conditions: Vec<Expr> = conditions.collect();
    let groups: Vec<Vec<Question>> = conditions.iter().map(|when| vec![Question::whether(*when)]).collect();
    Search::new(op).classes_by(steps, &groups, |variant| match test_class(variant) {
        Some(class) => (Ok(class), true),
        None => (Err(conditions.iter().map(|when| variant.holds(when)).collect::<Vec<_>>()), false),
    })
}

/// A variant's lowering, and which of its effects and lacks apply; `None` while that is unknown.
fn test_class(variant: &Variant) -> Option<Vec<usize>> {
    let (op, lowering) = (variant.op, variant.lowering_index()?);
    let mut key = vec![lowering];
    let lacks = op.lowerings[lowering].lacks.iter().filter(|(lack, _)| *lack != Lack::Cse).map(|(_, when)| when);
    for when in op.effect_rules.iter().map(|(_, when)| when).chain(lacks) {
        key.push(variant.holds(when)?.into());
    }
    for (effect, when) in op.effect_rules {
        if let Some(field) = optional_pointer(op, *effect).filter(|_| variant.holds(when) == Some(true)) {
            key.push(variant.values[field].truth()?.into());
        }
    }
    Some(key)
}

impl Variant {
    /// The target that this variant's tests and examples use.
    pub fn usual_target(&self) -> Result<Target> {
        let targets = self.needs().targets(self.op.platform);
        let is_current = |target: &&Target| self.op.platform.gpu(**target).is_ok_and(|gpu| gpu.until.is_none());
        let preferred = targets.iter().filter(is_current).find(|target| target.sm >= PREFERRED_SM).or(targets.last());
        preferred.copied().ok_or_else(|| Error::new(ErrorKind::Target, format!("no target runs {self}")))
    }
}
