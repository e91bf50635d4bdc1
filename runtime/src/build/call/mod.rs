//! One call of a builder: gathers the fields, checks them unless an equal call was checked before, and builds.

mod check;

use super::{
    builder::Cursor,
    checked::{CheckedCall, Given, What},
    demand::{self, stored},
    dialects,
    emit::Values,
    libdevice,
    ty::TypeArgument,
    value::{FromValues, Input, Operand},
};
use crate::ffi::mlir;
use melior::ir::{Value, ValueLike};
use nvvm_model::{
    Error, ErrorKind, Registry, Result,
    op::{Effect, Expr, Meaning, OpInfo, Scalar, Value as FieldValue},
};
use smallvec::SmallVec;
use std::{panic, rc::Rc};

/// An instruction of a compiler's own IR that can emit itself. Derive it.
pub trait Lower {
    /// How the compiler names a value.
    type Id;

    /// Builds the op, asking `value_of` for each operand, and gives its results in the order
    /// declared. Gives `None`, and builds nothing, for a variant that is not an NVVM op.
    fn lower<'c, 'a>(
        &self,
        cursor: &Cursor<'c, 'a>,
        value_of: impl FnMut(&Self::Id) -> Value<'c, 'a>,
    ) -> Result<Option<Vec<Value<'c, 'a>>>>;
}

impl<Id> Lower for nvvm_model::AnyOp<Id> {
    type Id = Id;

    fn lower<'c, 'a>(
        &self,
        cursor: &Cursor<'c, 'a>,
        mut value_of: impl FnMut(&Id) -> Value<'c, 'a>,
    ) -> Result<Option<Vec<Value<'c, 'a>>>> {
        let mut call = Call::new(cursor, self.op());
        for (field, value, ids) in self.fields() {
            match ids {
                [] if *value == FieldValue::Absent => {}
                [] => call.attribute(field as u8, value.clone()),
                _ => call.mapped(field as u8, ids, &mut value_of),
            }
        }
        call.build(|built| Ok(Some(built.all())))
    }
}

/// The fields of one call, in the order given.
pub struct Call<'b, 'c, 'a> {
    cursor: &'b Cursor<'c, 'a>,
    op: &'static OpInfo,
    caller: &'static panic::Location<'static>,
    given: SmallVec<[Given; 12]>,
    /// Of the op and `given`.
    hash: u64,
    values: Values<'c, 'a>,
    /// Attributes that no number can stand for, such as the caller's text.
    others: Option<Vec<FieldValue>>,
    /// Gives the ops by which the caller's own assembly is judged.
    known: Option<fn() -> Registry>,
    /// What was found wrong while the fields were given.
    refused: Option<Box<Error>>,
}

/// The values of an op that has been built.
pub struct Built<'r, 'c, 'a> {
    op: &'static OpInfo,
    fields: &'r [Vec<usize>],
    values: &'r [Value<'c, 'a>],
}

#[inline(always)]
fn wait_of<'c, 'a, K, T: Operand<'c, 'a, K>>(values: &[T]) -> Option<&'static OpInfo> {
    T::wait().filter(|_| !values.is_empty())
}

#[inline(always)]
fn is_default<'c, 'a, K, T: Operand<'c, 'a, K>>(_: &[T]) -> bool {
    T::IS_DEFAULT
}

impl<'b, 'c, 'a> Call<'b, 'c, 'a> {
    /// A call with no field given.
    #[inline]
    #[track_caller]
    pub fn new(cursor: &'b Cursor<'c, 'a>, op: &'static OpInfo) -> Self {
        let hash = std::ptr::from_ref(op) as u64;
        Self {
            cursor,
            op,
            caller: panic::Location::caller(),
            given: SmallVec::new(),
            hash,
            values: Values::new(),
            others: None,
            known: None,
            refused: None,
        }
    }

    /// Has the assembly that the caller gives held against these ops.
    #[must_use]
    pub fn knowing(self, registry: fn() -> Registry) -> Self {
        Self { known: Some(registry), ..self }
    }

    #[inline(always)]
    fn give(&mut self, field: u8, continues: bool, what: What, number: i64) {
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.hash = (self.hash.rotate_left(29) ^ u64::from(field)).wrapping_mul(SPREAD) ^ number.cast_unsigned();
        self.given.push(Given { field, continues, what, number });
    }

    /// Gives an attribute.
    #[inline(always)]
    pub fn attribute(&mut self, field: u8, value: FieldValue) {
        let (what, number) = match value {
            FieldValue::Absent => (What::Absent, 0),
            FieldValue::Bool(flag) => (What::Flag, flag.into()),
            FieldValue::Case(_, case) => (What::Case, case as i64),
            FieldValue::Int(value) => (What::Int, value),
            FieldValue::Range(first, last, _) => {
                self.give(field, false, What::Bound, first);
                return self.give(field, true, What::Bound, last);
            }
            other => {
                let others = self.others.get_or_insert_default();
                others.push(other);
                (What::Other, others.len() as i64 - 1)
            }
        };
        self.give(field, false, what, number);
    }

    /// Gives an attribute that lists types.
    pub fn types(&mut self, field: u8, types: &[impl TypeArgument<'c, 'a>]) {
        let types: Vec<FieldValue> = types.iter().map(|ty| FieldValue::Type(ty.value_type().0)).collect();
        self.attribute(field, if types.is_empty() { FieldValue::Absent } else { FieldValue::List(types.into()) });
    }

    /// Gives an operand's values.
    #[inline(always)]
    pub fn operand<K>(&mut self, field: u8, values: &[impl Operand<'c, 'a, K>]) {
        if values.is_empty() {
            self.give(field, false, What::Absent, 0);
        }
        if let Some(wait) = wait_of(values).filter(|wait| !self.continues_or_is(wait)) {
            self.refuse_pending(field, wait);
        }
        for (index, value) in values.iter().enumerate() {
            match value.input() {
                Input::Literal(bits, scalar) => self.literal(field, index > 0, (bits, scalar), is_default(values)),
                Input::Value(value) => self.value(field, index > 0, value),
            }
        }
    }

    fn continues_or_is(&self, wait: &OpInfo) -> bool {
        self.op.name == wait.name || self.op.effect_rules.iter().any(|(effect, _)| *effect == Effect::Async(wait.name))
    }

    #[cold]
    fn refuse_pending(&mut self, field: u8, wait: &OpInfo) {
        let (op, name) = (self.op.name, self.op.fields[usize::from(field)].name);
        let error = Error::new(
            ErrorKind::Argument,
            format!("`{op}` cannot release a value that is pending on `{}`", wait.name),
        );
        let help = format!("give it to `release` of `{}`; `through` passes it on and keeps it pending", wait.rust_name);
        self.refused = Some(error.with_help(help).with_field(name).into());
    }

    #[inline(always)]
    fn literal(&mut self, field: u8, continues: bool, number: (i128, Scalar), is_default: bool) {
        let is_stored = self.op.fields[usize::from(field)].may_mean(Meaning::Stored);
        let (bits, scalar) = if is_stored { self.stored(field, number, is_default) } else { number };
        let what = if bits > i64::MAX.into() { What::Large(scalar) } else { What::Literal(scalar) };
        self.give(field, continues, what, bits as i64);
    }

    /// A number in the type of the element that it is stored in.
    fn stored(&mut self, field: u8, number: (i128, Scalar), is_default: bool) -> (i128, Scalar) {
        let mut values = self.given.iter().filter(|given| given.what == What::Value).zip(&self.values);
        let address = values.find(|(given, _)| Some(given.field.into()) == self.op.written_address());
        address.map_or(Ok(number), |(_, address)| stored::adopted(number, is_default, *address)).unwrap_or_else(
            |fault| {
                self.refused =
                    Some(demand::refusal(self.op.name, self.op.fields[usize::from(field)].name, fault).into());
                number
            },
        )
    }

    #[inline(always)]
    fn value(&mut self, field: u8, continues: bool, value: Value<'c, 'a>) {
        self.values.push(value);
        self.give(field, continues, What::Value, mlir::type_id(value.r#type()) as i64);
        let declared = &self.op.fields[usize::from(field)];
        if !matches!(declared.domain, Expr::Absent) || declared.may_mean(Meaning::Inspected) {
            self.constant(field, value);
        }
    }

    fn constant(&mut self, field: u8, value: Value) {
        if let Some(constant) = dialects::integer_constant(value) {
            self.give(field, true, What::Constant, constant);
        }
    }

    /// Gives an operand's values by a compiler's names for them.
    pub fn mapped<Id>(&mut self, field: u8, ids: &[Id], value_of: &mut impl FnMut(&Id) -> Value<'c, 'a>) {
        self.operand::<()>(field, &ids.iter().map(value_of).collect::<Vec<_>>());
    }

    /// Checks the call, builds it, and gives `results` its values.
    #[inline]
    pub fn build<T>(&mut self, results: impl FnOnce(&Built<'_, 'c, 'a>) -> Result<T>) -> Result<T> {
        let place = |call: &Self| mlir::source_location(call.cursor.location_for(call.caller));
        let checked = self.emit().map_err(|error| error.at(place(self)))?;
        results(&Built { op: self.op, fields: &checked.fields, values: &self.values })
    }

    fn emit(&mut self) -> Result<Rc<CheckedCall<'c>>> {
        if let Some(error) = self.refused.take() {
            return Err(*error);
        }
        let checked = self.checked_before().map_or_else(|| self.check_now(), Ok)?;
        self.cursor.check_open(format_args!("`{}`", self.op.name))?;
        self.cursor.check_visible(&self.values)?;
        for demand in &checked.demands {
            let met = self
                .cursor
                .builder
                .0
                .deferred
                .meet(self.cursor.block, *demand, |index| self.values.get(index).copied());
            met.map_err(|error| self.cursor.placed(error))?;
        }
        if checked.needs_marker {
            self.cursor.declare_marker()?;
        }
        if checked.is_convergent {
            self.cursor.builder.0.follows_convergent_op.set(true);
        }
        if checked.needs_tag {
            checked.prepared.set_tag(self.cursor.context(), self.cursor.tag());
        }
        checked.prepared.emit(self.cursor.position(), self.cursor.location_for(self.caller), &mut self.values);
        if checked.calls_libdevice {
            self.values.last().copied().and_then(mlir::defining_op).map_or(Ok(()), libdevice::declare_callee)?;
        }
        Ok(checked)
    }

    #[inline]
    fn checked_before(&self) -> Option<Rc<CheckedCall<'c>>> {
        let checked_calls = self.cursor.builder.0.checked_calls.borrow();
        checked_calls
            .get(&self.hash)?
            .iter()
            .find(|checked| checked.op == self.op && *checked.given == *self.given)
            .cloned()
    }

    #[cold]
    fn check_now(&self) -> Result<Rc<CheckedCall<'c>>> {
        let checked = Rc::new(CheckedCall::new(self)?);
        if self.others.is_none() {
            self.cursor.builder.0.checked_calls.borrow_mut().entry(self.hash).or_default().push(checked.clone());
        }
        Ok(checked)
    }
}

impl<'c, 'a> Built<'_, 'c, 'a> {
    /// One result.
    #[inline]
    pub fn get<T: FromValues<'c, 'a>>(&self, field: usize) -> Result<T> {
        T::from_values(&mut self.fields[field].iter().map(|id| self.values[*id])).ok_or_else(|| self.no_value(field))
    }

    #[cold]
    fn no_value(&self, field: usize) -> Error {
        let message = format!("the definition of `{}` gives `{}` no value", self.op.name, self.op.fields[field].name);
        Error::new(ErrorKind::Argument, message)
    }

    /// Every result's values, in order.
    pub fn all(&self) -> Vec<Value<'c, 'a>> {
        let results = self.op.fields.iter().zip(self.fields).filter(|(field, _)| field.is_result());
        results.flat_map(|(_, ids)| ids).map(|id| self.values[*id]).collect()
    }
}
