//! Declares each op wrongly on purpose, to show that its test would notice.

use crate::{Test, Tools, suite};
use nvvm_model::{
    EffectSet, Error, Result,
    op::{Effect, Expr, Form, OpInfo, Variant, test_classes},
    plan::Plan,
};

/// A wrong declaration that no tool noticed.
#[derive(Debug)]
pub struct Survivor {
    /// The variant as wrongly declared.
    pub variant: Variant,
    pub mutation: String,
}

/// The same variant, of an op with these effects instead.
fn redeclared(variant: &Variant, effects: impl Iterator<Item = Effect>) -> Variant {
    let effect_rules = effects.map(|effect| (effect, Expr::Bool(true))).collect::<Vec<_>>().leak();
    Variant { op: Box::leak(Box::new(OpInfo { effect_rules, ..*variant.op })), values: variant.values.clone() }
}

/// The wrong declarations of one variant.
fn mutations(variant: &Variant) -> Vec<(&'static str, Variant)> {
    let effects = variant.effects();
    let without = |unwanted: fn(&Effect) -> bool| variant.effect_rules().filter(move |effect| !unwanted(effect));
    let mut wrong = Vec::new();
    if effects.is_mergeable() {
        wrong.push(("declared volatile", redeclared(variant, without(|_| false).chain([Effect::Volatile]))));
    }
    if !EffectSet::INVARIANT.contains(effects) {
        wrong.push(("declared pure", redeclared(variant, [Effect::Pure].into_iter())));
    }
    if effects.is_convergent() && variant.effect_rules().any(|effect| effect == Effect::Convergent) {
        wrong.push(("declared not convergent", redeclared(variant, without(|effect| *effect == Effect::Convergent))));
    }
    wrong
}

/// Runs every wrong effect and every removed guard of these ops. Gives how many ran, and those
/// that stayed green.
pub fn surviving_mutants(tools: &Tools, ops: &[&'static OpInfo]) -> Result<(usize, Vec<Survivor>)> {
    let (mut mutants, mut tests, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    for variant in ops.iter().flat_map(|op| test_classes(op)) {
        let mut add = |mutation: String, variant: Variant, own: Vec<Test>| {
            owners.extend(own.iter().map(|_| mutants.len()));
            tests.extend(own);
            mutants.push(Survivor { variant, mutation });
        };
        for guard in variant.guards().iter() {
            let test = Test::guarded(&variant, variant.guards().with(guard, false))?;
            add(format!("without its {} guard", guard.name()), variant.clone(), vec![test]);
        }
        for (mutation, wrong) in mutations(&variant) {
            // The wrong effect changes the IR of assembly and of guards along with the expectation,
            // so the changed IR is held to the committed expectation too.
            let mut own = vec![Test::new(&wrong)?];
            if wrong.guards() != variant.guards()
                || variant.lowering().is_some_and(|lowering| matches!(lowering.form, Form::Asm { .. }))
            {
                own.push(Test::planned(&variant, Plan::new(&wrong)?)?);
            }
            add(mutation.into(), wrong, own);
        }
    }
    let mut noticed = vec![false; mutants.len()];
    for (owner, outcome) in owners.into_iter().zip(suite::outcomes(tools, &tests, &|_| {})) {
        noticed[owner] |= Error::answer(outcome)? != Some(None);
    }
    Ok((
        noticed.len(),
        mutants.into_iter().zip(noticed).filter(|(_, noticed)| !noticed).map(|(mutant, _)| mutant).collect(),
    ))
}
