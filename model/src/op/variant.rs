//! One use of an op: a value for each of its fields.

use super::{Effect, Expr, Field, Lack, Lowering, Meaning, OpInfo, Place, Role, Space, Ty, Value, instruction_name};
use crate::{
    effects::{EffectSet, Resource},
    support::comma_list,
};
use std::fmt;

/// The most values that one operand or result may have.
pub(super) const MAX_VALUES: i64 = 1024;

#[derive(Clone)]
pub struct Variant {
    pub op: &'static OpInfo,
    /// One for each field, in order.
    pub values: Vec<Value>,
}

impl Variant {
    /// A variant of which nothing is decided.
    pub fn unknown(op: &'static OpInfo) -> Self {
        Self { op, values: vec![Value::Unknown; op.fields.len()] }
    }

    /// A variant with no field given.
    pub fn empty(op: &'static OpInfo) -> Self {
        Self { op, values: vec![Value::Absent; op.fields.len()] }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'static Field, &Value)> {
        self.op.fields.iter().zip(&self.values)
    }

    /// Gives a field its default if it has no value, and a result its types.
    pub fn complete(&mut self, index: usize) {
        let field = &self.op.fields[index];
        let applies = self.holds(&field.when);
        self.values[index] = match (field.role, &self.values[index]) {
            (Role::Tied(operand), _) if self.values[operand] == Value::Unknown => Value::Unknown,
            (Role::Tied(operand), _) => Value::regs(index, self.values[operand].types().iter().copied()),
            (Role::Result, _) => match applies {
                Some(true) => self.inferred(index),
                Some(false) => Value::Absent,
                None => Value::Unknown,
            },
            (_, Value::Absent) if applies != Some(false) && field.default != Expr::Absent => {
                as_case(field.role, self.eval(&field.default))
            }
            (Role::Flag, Value::Absent) => Value::Bool(false),
            _ => return,
        };
    }

    /// The types of a field whose type and count follow from the other fields.
    pub fn inferred(&self, index: usize) -> Value {
        let field = &self.op.fields[index];
        let count = if field.is_variadic() { self.eval(&field.count) } else { Value::Int(1) };
        match (self.eval(&field.ty), count) {
            (Value::Unknown, _) | (_, Value::Unknown) => Value::Unknown,
            (Value::List(types), _) => Value::regs(index, types.iter().map(|ty| ty.ty().unwrap_or(Ty::Other))),
            (ty, count) => {
                let count = count.int().unwrap_or(0).clamp(0, MAX_VALUES) as usize;
                Value::regs(index, std::iter::repeat_n(ty.ty().unwrap_or(Ty::Other), count))
            }
        }
    }

    /// The effects. Where fields are unknown, all that they could bring.
    pub fn effects(&self) -> EffectSet {
        self.effect_rules().fold(EffectSet::PURE, |all, effect| {
            all.and(match effect {
                Effect::Reads(place) => EffectSet::reading(self.resource(place)),
                Effect::Writes(place) => EffectSet::writing(self.resource(place)),
                Effect::Declared(field) => match self.values[field] {
                    Value::Effects(effects) => effects,
                    _ => EffectSet::UNKNOWN,
                },
                other => other.flag(),
            })
        })
    }

    /// The declared effects that apply, or may.
    pub fn effect_rules(&self) -> impl Iterator<Item = Effect> {
        self.op.effect_rules.iter().filter(|(effect, when)| {
            let through_absent = matches!(effect, Effect::Reads(Place(_, Some(field))) | Effect::Writes(Place(_, Some(field)))
                if self.values[*field] == Value::Absent);
            !through_absent && self.holds(when) != Some(false)
        }).map(|(effect, _)| *effect)
    }

    pub(crate) fn resource(&self, Place(resource, operand): Place) -> Resource {
        let space = operand.and_then(|field| {
            let declared = || self.eval(&self.op.fields[field].ty).ty()?.space();
            self.values[field].types().first().and_then(|ty| ty.space()).or_else(declared)
        });
        resource.or(space.map(Space::resource)).unwrap_or(Resource::Memory)
    }

    /// The meanings that a field surely has, each with its argument.
    pub fn meanings(&self, field: usize) -> impl Iterator<Item = (Meaning, Value)> {
        let applying = self.op.fields[field].means.iter().filter(|means| self.holds(&means.when) == Some(true));
        applying.map(|means| (means.meaning, self.eval(&means.argument)))
    }

    /// The name of the type of the elements in a field's registers.
    pub fn packed_element(&self, field: usize) -> Option<&'static str> {
        self.meanings(field).find(|(meaning, _)| *meaning == Meaning::Packed)?.1.word()
    }

    /// The op that makes this one's results ready.
    pub fn wait(&self) -> Option<&'static str> {
        self.effect_rules().find_map(|effect| if let Effect::Async(wait) = effect { Some(wait) } else { None })
    }

    /// The index of the lowering that the builders use; `None` while that is unknown, or if none applies.
    pub fn lowering_index(&self) -> Option<usize> {
        let mut lowerings = self.op.lowerings.iter();
        let index = lowerings.position(|lowering| lowering.built && self.holds(&lowering.when) != Some(false))?;
        self.holds(&self.op.lowerings[index].when).map(|_| index)
    }

    pub fn lowering(&self) -> Option<&'static Lowering> {
        self.lowering_index().map(|index| &self.op.lowerings[index])
    }

    pub fn lacks(&self, lowering: &Lowering, lack: Lack) -> bool {
        lowering.lacks.iter().any(|(declared, when)| *declared == lack && self.holds(when) != Some(false))
    }

    /// The instruction's name, or the special register's, as it appears in PTX.
    pub fn ptx(&self) -> String {
        instruction_name(&self.text(self.op.template())).into()
    }
}

/// Turns a bare word into the case of that name, where the field is an enum.
pub(crate) fn as_case(role: Role, value: Value) -> Value {
    match (role, value.word()) {
        (Role::Enum(info), Some(word)) => {
            info.cases.iter().position(|case| case.name == word).map_or(value, |index| Value::Case(info, index))
        }
        _ => value,
    }
}

/// The op and the fields that are given.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = self.fields().filter(|(field, value)| !field.is_result() && value.truth() == Some(true));
        write!(f, "{}({})", self.op.name, comma_list(given.map(|(field, value)| format!("{} = {value}", field.name))))
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
