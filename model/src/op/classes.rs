//! Picks the variants, and the targets, that stand for an op in its tests and examples.

use super::{Effect, Expr, Lack, MAX_SEARCH_STEPS, OpInfo, Place, Search, Variant};
use crate::{
    error::{Error, ErrorKind, Result},
    target::Target,
};

/// Tests aim at the oldest GPU from this one on, which every current ptxas knows.
pub const PREFERRED_SM: u16 = 80;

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
    let search = Search::new(op).deciding(conditions);
    search.classes(steps, |variant| {
        let mut key = vec![variant.lowering_index()?];
        let lacks = variant.lowering()?.lacks.iter().filter(|(lack, _)| *lack != Lack::Cse).map(|(_, when)| when);
        for when in op.effect_rules.iter().map(|(_, when)| when).chain(lacks) {
            key.push(variant.holds(when)?.into());
        }
        for field in variant.effect_rules().filter_map(|effect| optional_pointer(op, effect)) {
            key.push(variant.values[field].truth()?.into());
        }
        Some(key)
    })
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
