//! Questions about an op or one of its variants, answered without MLIR.

mod fields;

pub use fields::{Given, Ids, IdsMut, given, ids, value};

use crate::{
    access::Access,
    effects::{EffectSet, Resource},
    enums::Enum,
    error::{Error, ErrorKind, Result},
    op::{Effect, OpInfo, Role, Search, Space, Ty, Value, Variant, as_case},
    support::{comma_list, nearest},
    target::{PtxVersion, Target},
    value_type::ValueType,
};
use std::{fmt, ops::Range};

impl OpInfo {
    /// Its name in the definitions: its MLIR name without `nvvm.`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name of its builder method.
    pub fn rust_name(&self) -> &'static str {
        self.rust_name
    }

    /// Every effect that any of its variants has.
    pub fn effects(&'static self) -> EffectSet {
        self.query().effects()
    }

    /// Whether any of its variants runs on `target`.
    pub fn supports(&'static self, target: Target) -> bool {
        self.query().check(target).is_ok()
    }

    /// Starts a question about the variants that have certain attributes.
    pub fn query(&'static self) -> Query {
        Query(Variant::unknown(self))
    }

    /// The index of an attribute, and the value as that holds it.
    pub(crate) fn attribute(&self, attribute: &str, value: Value) -> Result<(usize, Value)> {
        let (op, names) = (self, || self.fields.iter().filter(|field| field.is_attribute()).map(|field| field.name));
        let Some(index) = op.fields.iter().position(|field| field.is_attribute() && field.name == attribute) else {
            let help = nearest(attribute, names())
                .map_or(format!("it has: {}", comma_list(names())), |near| format!("did you mean `{near}`?"));
            return Err(Error::new(ErrorKind::Argument, format!("`{}` has no attribute `{attribute}`", op.name))
                .with_help(help));
        };
        let role = op.fields[index].role;
        let named = match (role, &value) {
            (Role::Enum(info), Value::Text(name)) => {
                info.cases.iter().find(|case| case.name == &**name).map(|case| as_case(role, Value::Word(case.name)))
            }
            (Role::Enum(info), Value::Type(ty)) => info.case_for(*ty).map(|case| Value::Case(info, case)),
            _ => None,
        };
        let value = named.unwrap_or(value);
        let expected = match (role, &value) {
            (Role::Enum(info), Value::Case(given, _)) if info == *given => None,
            (Role::Flag, Value::Bool(_)) | (Role::Int, Value::Int(_)) | (Role::Range, Value::Range(..)) => None,
            (Role::Text, Value::Text(_)) | (Role::Effects, Value::Effects(_)) | (Role::Type, Value::Type(_)) => None,
            (Role::Enum(info), _) => Some(comma_list(info.cases.iter().map(|case| case.name))),
            _ => Some(format!("a value of type {role:?}")),
        };
        match expected {
            None => Ok((index, value)),
            Some(expected) => {
                Err(Error::new(ErrorKind::Argument, format!("`{}` cannot have `{attribute}` = {value}", op.name))
                    .with_help(format!("`{attribute}` may be {expected}"))
                    .with_field(op.fields[index].name))
            }
        }
    }
}

impl fmt::Debug for OpInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl PartialEq for OpInfo {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpInfo {}

impl std::hash::Hash for OpInfo {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// A Rust value that an attribute can hold: `bool`, an integer, a range, an enum, a case's name, or a type.
pub trait AttributeValue {
    #[doc(hidden)]
    fn to_value(&self) -> Value;
}

impl AttributeValue for Value {
    fn to_value(&self) -> Value {
        self.clone()
    }
}

impl<E: Enum> AttributeValue for E {
    fn to_value(&self) -> Value {
        Value::Case(E::INFO, self.index())
    }
}

macro_rules! attribute_values {
    ($($ty:ty => |$value:ident| $made:expr,)*) => {$(
        impl AttributeValue for $ty {
            fn to_value(&self) -> Value {
                let $value = self;
                $made
            }
        }
    )*};
}

attribute_values! {
    bool => |flag| Value::Bool(*flag),
    u8 => |number| Value::Int((*number).into()),
    u16 => |number| Value::Int((*number).into()),
    u32 => |number| Value::Int((*number).into()),
    i32 => |number| Value::Int((*number).into()),
    i64 => |number| Value::Int(*number),
    Range<i64> => |range| Value::Range(range.start, range.end.saturating_sub(1), 1),
    &str => |text| Value::text(text),
    String => |text| Value::text(text),
    EffectSet => |effects| Value::Effects(*effects),
    ValueType => |ty| Value::Type(ty.0),
}

/// How many registers, of which type, one part of a matrix op takes in each thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fragment {
    count: usize,
    register: Ty,
    element: Option<&'static str>,
}

impl Fragment {
    /// How many registers.
    pub fn count(&self) -> usize {
        self.count
    }

    #[doc(hidden)]
    pub fn register(&self) -> Ty {
        self.register
    }

    /// The name of the type of the elements, where they are packed in plain words.
    #[doc(hidden)]
    pub fn packed_element(&self) -> Option<&'static str> {
        self.element
    }

    /// The type of each, as MLIR spells it.
    pub fn type_name(&self) -> String {
        self.register.mlir()
    }
}

/// The variants of an op that have certain attributes.
#[derive(Clone, Debug)]
pub struct Query(Variant);

impl Query {
    /// The op.
    pub fn op(&self) -> &'static OpInfo {
        self.0.op
    }

    /// Narrows the question to one value of an attribute.
    pub fn with(self, attribute: &str, value: impl AttributeValue) -> Result<Self> {
        let (field, value) = self.0.op.attribute(attribute, value.to_value())?;
        Ok(self.set(field, value))
    }

    /// Narrows the question to a pointer operand that points into `space`. [`Resource::Memory`] is the generic one.
    pub fn pointing(self, operand: &str, space: Resource) -> Result<Self> {
        let (op, refuse) =
            (self.0.op, |message: String, help: String| Err(Error::new(ErrorKind::Argument, message).with_help(help)));
        let Some(index) = op.fields.iter().position(|field| field.is_operand() && field.name == operand) else {
            let names = comma_list(op.fields.iter().filter(|field| field.is_operand()).map(|field| field.name));
            return refuse(format!("`{}` has no operand `{operand}`", op.name), format!("it has: {names}"));
        };
        let Some((_, space)) = Space::NAMED.into_iter().find(|(_, known)| known.resource() == space) else {
            let spaces = comma_list(Space::NAMED.map(|(_, known)| format!("{:?}", known.resource())));
            return refuse(format!("`{space:?}` is not an address space"), format!("give one of {spaces}"));
        };
        let count = self.0.values[index].types().len().max(1);
        let narrowed = self.set(index, Value::regs(index, std::iter::repeat_n(Ty::ptr(space), count)));
        narrowed.resolved().map(|_| narrowed)
    }

    /// Every effect that any of these variants has.
    pub fn effects(&self) -> EffectSet {
        self.completed().effects()
    }

    /// Every read and write that any of these variants makes, with the operand through which it does.
    pub fn accesses(&self) -> Vec<Access> {
        let (variant, mut all) = (self.completed(), Vec::new());
        for effect in variant.effect_rules() {
            let (access, operand) = match effect {
                Effect::Reads(place) => (vec![Access::reading(variant.resource(place))], place.1),
                Effect::Writes(place) => (vec![Access::writing(variant.resource(place))], place.1),
                Effect::Declared(_) => (Access::all_in(variant.effects()), None),
                _ => continue,
            };
            for access in access
                .into_iter()
                .map(|access| Access { operand: operand.map(|at| variant.op.fields[at].name), ..access })
            {
                all.extend((!all.contains(&access)).then_some(access));
            }
        }
        all
    }

    fn completed(&self) -> Variant {
        let mut variant = self.0.clone();
        (0..variant.values.len()).for_each(|index| variant.complete(index));
        variant
    }

    /// Checks that one of these variants exists and runs on `target`, and gives the lowest PTX
    /// version with which one does.
    pub fn check(&self, target: Target) -> Result<PtxVersion> {
        let resolved = self.resolved()?;
        let lower_bound = resolved.check_target(target)?;
        if resolved.needs_are_decided() {
            return Ok(lower_bound);
        }
        let outcomes: Vec<Result<PtxVersion>> =
            resolved.target_classes().iter().map(|variant| variant.check_target(target)).collect();
        let best = outcomes.iter().flatten().min().copied();
        best.map(Ok).or(outcomes.into_iter().next()).unwrap_or(Ok(lower_bound))
    }

    pub(crate) fn resolved(&self) -> Result<Variant> {
        let mut variant = self.0.clone();
        variant.resolve().map_err(|refusal| variant.explain(refusal))?;
        Ok(variant)
    }

    /// A call with no field given yet.
    #[doc(hidden)]
    pub fn call(op: &'static OpInfo) -> Self {
        Self(Variant::empty(op))
    }

    #[doc(hidden)]
    #[must_use]
    pub fn set(mut self, field: usize, value: Value) -> Self {
        self.0.values[field] = value;
        self
    }

    /// Says how many values an operand has, whatever their types.
    #[doc(hidden)]
    #[must_use]
    pub fn operand(self, field: usize, count: usize) -> Self {
        self.set(field, Value::regs(field, std::iter::repeat_n(Ty::Unknown, count)))
    }

    #[doc(hidden)]
    pub fn fragments<const N: usize>(&self, fields: [usize; N]) -> Result<[Fragment; N]> {
        let variant = Search::from(self.resolved()?).first().ok_or_else(|| {
            Error::new(ErrorKind::Argument, format!("no variant of `{}` has these attributes", self.0.op.name))
        })?;
        Ok(fields.map(|field| {
            let (count, register) = match variant.values[field].types() {
                [whole @ Ty::Struct(count, ..)] => ((*count).into(), whole.member()),
                types => (types.len(), types.first().copied().unwrap_or(Ty::I32)),
            };
            let is_packed = |name: &&'static str| register == Ty::I32 && Value::Word(name).ty() != Some(register);
            Fragment { count, register, element: variant.packed_element(field).filter(is_packed) }
        }))
    }
}
