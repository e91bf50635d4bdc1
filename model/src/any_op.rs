//! Any op as an instruction of a compiler's own IR.

use crate::{
    effects::EffectSet,
    error::{Error, ErrorKind, Result},
    interfaces::Effects,
    op::{OpInfo, Role, Value},
    query::{AttributeValue, Query},
    registry::Registry,
    support::{comma_list, nearest},
    value_type::ValueType,
    visit::{ValueRole, VisitValues},
};
use std::{fmt, str::FromStr};

/// An op with its attributes, its operands and its results, for a compiler that names values by `Id`.
///
/// It has `Effects`, `VisitValues`, `Fold` and `Lower`, and holds any op of any version of the definitions. As text it
/// is `r = shfl_sync kind=bfly mask=m value=v offset=o clamp=c`, with commas between the values of one field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnyOp<Id> {
    op: &'static OpInfo,
    /// One for each field.
    attributes: Vec<Value>,
    operands: Vec<Vec<Id>>,
    results: Vec<Id>,
}

fn refusal<'a>(message: String, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let help = nearest(name, known).map_or("the reference lists them".into(), |near| format!("did you mean `{near}`?"));
    Error::new(ErrorKind::Argument, message).with_help(help)
}

impl<Id> AnyOp<Id> {
    /// The op with no field given yet.
    pub fn new(op: &'static OpInfo) -> Self {
        let operands = op.fields.iter().map(|_| Vec::new()).collect();
        Self { op, attributes: vec![Value::Absent; op.fields.len()], operands, results: Vec::new() }
    }

    /// Gives an attribute its value.
    pub fn with(mut self, attribute: &str, value: impl AttributeValue) -> Result<Self> {
        let (field, value) = self.op.attribute(attribute, value.to_value())?;
        self.attributes[field] = if value == Value::Bool(false) { Value::Absent } else { value };
        Ok(self)
    }

    /// Gives an operand its value, or its values if it is variadic.
    pub fn using(mut self, operand: &str, values: impl IntoIterator<Item = Id>) -> Result<Self> {
        let fields = self.op.fields;
        let field = fields.iter().position(|field| field.is_operand() && field.name == operand).ok_or_else(|| {
            refusal(
                format!("`{}` has no operand `{operand}`", self.op.name),
                operand,
                fields.iter().map(|field| field.name),
            )
        })?;
        self.operands[field] = values.into_iter().collect();
        Ok(self)
    }

    /// Names its results, in the order declared.
    #[must_use]
    pub fn defining(self, results: impl IntoIterator<Item = Id>) -> Self {
        Self { results: results.into_iter().collect(), ..self }
    }

    /// The op.
    pub fn op(&self) -> &'static OpInfo {
        self.op
    }

    #[doc(hidden)]
    pub fn fields(&self) -> impl Iterator<Item = (usize, &Value, &[Id])> {
        self.attributes.iter().zip(&self.operands).enumerate().map(|(index, (value, ids))| (index, value, &ids[..]))
    }

    /// Reads what `Display` writes. It takes the ops of `registry`, so one of a few families refuses the rest.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self>
    where
        Id: FromStr<Err: fmt::Display>,
    {
        let ids = |list: &str| -> Result<Vec<Id>> {
            let id = |word: &str| {
                word.parse().map_err(|error| {
                    Error::new(ErrorKind::Argument, format!("`{word}` does not name a value: {error}"))
                })
            };
            list.split(',').map(str::trim).filter(|word| !word.is_empty()).map(id).collect()
        };
        let (results, call) =
            text.split_once(" = ").filter(|(results, _)| !results.contains('=')).unwrap_or(("", text));
        let mut words = words(call).into_iter();
        let name = words.next().unwrap_or_default();
        let names = || registry.ops().iter().map(|op| op.rust_name);
        let op = registry.ops().iter().rfind(|op| op.rust_name == name);
        let mut parsed = Self::new(op.ok_or_else(|| refusal(format!("there is no op `{name}`"), name, names()))?);
        for word in words {
            let (name, value) = word.split_once('=').unwrap_or((word, "true"));
            let role = parsed.op.fields.iter().find(|field| field.name == name).map(|field| field.role);
            let wrong = || {
                Error::new(ErrorKind::Argument, format!("`{name}` cannot be `{value}`"))
                    .with_help("write it as it is printed")
            };
            let number = |text: &str| text.parse::<i64>().map_err(|_| wrong());
            parsed = match role {
                Some(Role::Flag) => parsed.with(name, value.parse::<bool>().map_err(|_| wrong())?),
                Some(Role::Int) => parsed.with(name, number(value)?),
                Some(Role::Range) => {
                    let (first, last) = value.split_once("..=").ok_or_else(wrong)?;
                    parsed.with(name, number(first)?..number(last)?.checked_add(1).ok_or_else(wrong)?)
                }
                Some(Role::Type) => parsed.with(name, value.parse::<ValueType>()?),
                Some(Role::Enum(_)) => parsed.with(name, value),
                Some(Role::Text | Role::Effects | Role::Types) => {
                    Err(Error::new(ErrorKind::Argument, format!("`{name}` cannot be read from text"))
                        .with_help("give it with `with`"))
                }
                _ => parsed.using(name, ids(value)?),
            }?;
        }
        parsed.call().resolved()?;
        Ok(parsed.defining(ids(results)?))
    }

    fn call(&self) -> Query {
        self.fields().fold(Query::call(self.op), |query, (field, value, ids)| match ids.len() {
            0 => query.set(field, value.clone()),
            count => query.operand(field, count),
        })
    }
}

/// Splits at the spaces that are not inside a type.
fn words(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_word = |letter: char| {
        depth += i64::from(letter == '<') - i64::from(letter == '>');
        letter.is_whitespace() && depth == 0
    };
    text.split(ends_word).filter(|word| !word.is_empty()).collect()
}

impl<Id: fmt::Display> fmt::Display for AnyOp<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.results.is_empty() {
            write!(f, "{} = ", comma_list(&self.results))?;
        }
        f.write_str(self.op.rust_name)?;
        self.fields().try_for_each(|(field, value, ids)| {
            let name = self.op.fields[field].name;
            match value {
                Value::Absent if ids.is_empty() => Ok(()),
                Value::Absent => write!(f, " {name}={}", Vec::from_iter(ids.iter().map(Id::to_string)).join(",")),
                Value::Bool(_) => write!(f, " {name}"),
                Value::Type(ty) => write!(f, " {name}={}", ty.mlir()),
                value => write!(f, " {name}={value}"),
            }
        })
    }
}

impl<Id> Effects for AnyOp<Id> {
    fn effects(&self) -> EffectSet {
        self.call().effects()
    }

    fn query(&self) -> Option<Query> {
        Some(self.call())
    }
}

impl<Id> VisitValues for AnyOp<Id> {
    type Id = Id;

    fn visit_values<'s>(&'s self, mut visit: impl FnMut(ValueRole, &'s Id)) {
        for (field, ids) in self.op.fields.iter().zip(&self.operands) {
            ids.iter().for_each(|id| visit(ValueRole::Operand(field.name), id));
        }
        self.results.iter().for_each(|id| visit(ValueRole::Result("results"), id));
    }

    fn visit_values_mut(&mut self, mut visit: impl FnMut(ValueRole, &mut Id)) {
        for (field, ids) in self.op.fields.iter().zip(&mut self.operands) {
            ids.iter_mut().for_each(|id| visit(ValueRole::Operand(field.name), id));
        }
        self.results.iter_mut().for_each(|id| visit(ValueRole::Result("results"), id));
    }
}
