//! Which ops end with `start()`, and which take values through `release` and `through`.

use super::{fixed_types, is_setter};
use crate::{Definitions, names};
use nvvm_model::{
    EffectSet, OpInfo,
    op::{Effect, Role},
};

/// The marker type of the op that releases another's results.
pub struct Wait {
    pub module: String,
    pub marker: String,
}

impl Wait {
    /// `None` unless every variant that has a wait has the same one.
    pub(super) fn of(definitions: &Definitions, op: &OpInfo) -> Option<Self> {
        let rules = op.effect_rules.iter();
        let mut waits =
            rules.filter_map(|(effect, _)| if let Effect::Async(wait) = effect { Some(*wait) } else { None });
        let name = waits.next().filter(|first| waits.all(|other| other == *first))?;
        let own = definitions.ops.iter().find(|op| op.info.name == name);
        let wait = own.or_else(|| definitions.imported_ops.iter().find(|op| op.info.name == name))?;
        let module = own.map_or("::nvvm_ops::ops".into(), |own| format!("super::{}", definitions.family(own)));
        Some(Self { module, marker: names::camel_case(wait.info.rust_name) })
    }
}

/// Whether it has results that are ready only after a wait.
pub fn is_started(op: &'static OpInfo) -> bool {
    op.fields.iter().any(|field| field.is_result()) && op.effects().contains(EffectSet::ASYNC)
}

/// The optional list of any values that the op hands back as its only result.
pub fn passed_operand(op: &'static OpInfo) -> Option<usize> {
    let mut results = op.fields.iter().filter(|field| field.is_result());
    let (Role::Tied(index), None) = (results.next()?.role, results.next()) else { return None };
    let operand = &op.fields[index];
    (is_setter(operand) && operand.is_variadic() && fixed_types(op, operand).is_none() && !is_started(op))
        .then_some(index)
}
