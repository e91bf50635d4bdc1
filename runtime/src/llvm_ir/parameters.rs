//! Finds what LLVM inferred of a function's parameters from calls that hid their access to memory.

use super::survey::Survey;
use crate::ffi::llvm::{Attribute, Opcode, Value};
use nvvm_model::{EffectSet, hazard::broken_promises};
use std::collections::BTreeMap;

/// The attributes to drop, by the index of a function and of its parameter.
pub fn false_promises(survey: &Survey) -> Vec<(usize, usize, &'static str)> {
    let mut uses = BTreeMap::<usize, Vec<(Value, EffectSet)>>::new();
    let misleading = survey.calls.iter().filter(|(_, call)| call.misleads());
    let of_helpers = survey.sites.iter().filter(|site| survey.functions.calls_tainted(site.instruction));
    let misleading = misleading.map(|(site, call)| (&survey.sites[*site], call.callee.effects()));
    for (site, effects) in misleading.chain(of_helpers.map(|site| (site, EffectSet::UNKNOWN))) {
        uses.entry(site.function)
            .or_default()
            .extend(site.instruction.operands().into_iter().map(|one| (one, effects)));
    }
    let mut found = Vec::new();
    for (number, uses) in uses {
        let function = survey.defined[number];
        let broken = broken_promises(&uses, function.is_kernel(), sources);
        for (index, parameter) in function.parameters().enumerate() {
            let has = |name: &'static str| function.parameter_has(index, Attribute::named(name));
            // Without its `readonly`, a tensor map that is passed by value would be copied to the stack.
            let promises = broken.get(&parameter).copied().filter(|_| !has("byval")).unwrap_or_default();
            found.extend(promises.iter().filter(|promise| has(promise)).map(|promise| (number, index, *promise)));
        }
    }
    found
}

/// What is loaded through a pointer does not point where that does.
fn sources(value: Value) -> Vec<Value> {
    let derived = value.instruction().filter(|own| !matches!(own.opcode(), Opcode::Load | Opcode::Atomic));
    derived.map(|own| own.operands()).unwrap_or_default()
}
