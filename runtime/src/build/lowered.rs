//! Lowers a compiler's instruction so that an asynchronous result stays pending until its wait.

use super::{
    builder::Cursor,
    call::Lower,
    value::{FromValues, Pending},
};
use melior::ir::Value;
use nvvm_model::{EffectSet, Effects, Error, ErrorKind, OpInfo, Result, ValueRole, VisitValues, op::Role};

/// A value that an instruction gives.
#[derive(Clone, Copy, Debug)]
pub enum Lowered<'c, 'a> {
    /// It can be used.
    Ready(Value<'c, 'a>),
    /// It holds nothing usable before its wait.
    Pending(Pending<'c, 'a>),
}

impl<'c, 'a> Lowered<'c, 'a> {
    /// The value, unless it is pending.
    pub fn ready(self) -> Option<Value<'c, 'a>> {
        if let Self::Ready(value) = self { Some(value) } else { None }
    }

    fn in_flight(self) -> Value<'c, 'a> {
        match self {
            Self::Ready(value) => value,
            Self::Pending(pending) => pending.in_flight(),
        }
    }
}

impl<'c, 'a> From<Value<'c, 'a>> for Lowered<'c, 'a> {
    fn from(value: Value<'c, 'a>) -> Self {
        Self::Ready(value)
    }
}

impl<'c, 'a> From<Pending<'c, 'a>> for Lowered<'c, 'a> {
    fn from(pending: Pending<'c, 'a>) -> Self {
        Self::Pending(pending)
    }
}

/// [`Lower`], with the rules of the typed builders for asynchronous results. Every type that has `Lower`,
/// `Effects` and `VisitValues` has this too, whether those are derived or written by hand.
pub trait LowerPending: Lower {
    /// Like [`lower`](Lower::lower), but an asynchronous op's results come back pending. A pending value is
    /// refused, and nothing is built, unless the op hands that operand on as a result: a wait does, and so does
    /// a product that accumulates. `value_of` may be asked twice for a value.
    fn lower_pending<'c, 'a>(
        &self,
        cursor: &Cursor<'c, 'a>,
        value_of: impl FnMut(&Self::Id) -> Lowered<'c, 'a>,
    ) -> Result<Option<Vec<Lowered<'c, 'a>>>>;
}

impl<T: Lower + Effects + VisitValues<Id = <T as Lower>::Id>> LowerPending for T {
    fn lower_pending<'c, 'a>(
        &self,
        cursor: &Cursor<'c, 'a>,
        mut value_of: impl FnMut(&<T as Lower>::Id) -> Lowered<'c, 'a>,
    ) -> Result<Option<Vec<Lowered<'c, 'a>>>> {
        if let Some(op) = self.query().map(|query| query.op()) {
            let mut too_early = None;
            self.visit_values(|role, id| match role {
                ValueRole::Operand(name) if value_of(id).ready().is_none() && !hands_on(op, name) => {
                    too_early.get_or_insert(name);
                }
                _ => {}
            });
            if let Some(name) = too_early {
                let error =
                    Error::new(ErrorKind::Argument, format!("`{}` cannot have a pending value as `{name}`", op.name()));
                return Err(error
                    .with_help("give the value to its wait, and use what the wait returns")
                    .with_field(name));
            }
        }
        let is_async = self.effects().contains(EffectSet::ASYNC);
        let marked = |value| match Pending::from_values(&mut std::iter::once(value)) {
            Some(pending) if is_async => Lowered::Pending(pending),
            _ => Lowered::Ready(value),
        };
        Ok(self.lower(cursor, |id| value_of(id).in_flight())?.map(|results| results.into_iter().map(marked).collect()))
    }
}

/// Whether one of the op's results shares its registers with this operand.
fn hands_on(op: &OpInfo, operand: &str) -> bool {
    op.fields.iter().any(|field| matches!(field.role, Role::Tied(index) if op.fields[index].name == operand))
}
