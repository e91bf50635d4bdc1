//! What a field holds and an expression gives.

use super::{EnumInfo, Scalar, Ty, TypeSet};
use crate::{effects::EffectSet, support::comma_list};
use std::{fmt, sync::Arc};

/// A stepped range up to this long counts as a list of variants, not as a numeric range.
const LISTED_RANGE: i64 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Not decided yet. It spreads through an expression unless the rest settles the answer.
    Unknown,
    Absent,
    Bool(bool),
    Int(i64),
    Case(&'static EnumInfo, usize),
    Word(&'static str),
    Text(Arc<str>),
    Type(Ty),
    List(Arc<[Value]>),
    /// First, last and step.
    Range(i64, i64, i64),
    Regs(Regs),
    /// An integer of a stated type: a constant operand, or a typed attribute.
    Constant(Ty, i64),
    Effects(EffectSet),
}

/// The SSA values of one operand or result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regs {
    pub field: usize,
    pub types: Arc<[Ty]>,
    /// The first value, where it is a known integer.
    pub constant: Option<i64>,
    /// The same for the values after the first. It may stop early.
    pub later_constants: Vec<Option<i64>>,
}

impl Regs {
    /// `constants` has, for each value, the integer that it is known to be.
    pub fn new(field: usize, types: Arc<[Ty]>, constants: impl IntoIterator<Item = Option<i64>>) -> Self {
        let mut constants = constants.into_iter();
        Self { field, types, constant: constants.next().flatten(), later_constants: constants.collect() }
    }

    /// For each value, the integer that it is known to be.
    pub fn constants(&self) -> impl Iterator<Item = Option<i64>> {
        let known = std::iter::once(self.constant).chain(self.later_constants.iter().copied());
        known.chain(std::iter::repeat(None)).take(self.types.len())
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn regs(field: usize, types: impl IntoIterator<Item = Ty>) -> Self {
        let types: Arc<[Ty]> = types.into_iter().collect();
        if types.is_empty() { Self::Absent } else { Self::Regs(Regs::new(field, types, [])) }
    }

    /// Whether it counts as true in a condition; `None` while that is unknown.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::Absent | Self::Bool(false) => Some(false),
            _ => Some(true),
        }
    }

    pub fn int(&self) -> Option<i64> {
        match self {
            Self::Int(value) | Self::Constant(_, value) => Some(*value),
            Self::Bool(value) => Some(i64::from(*value)),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<&'static str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Case(info, index) => info.cases.get(*index).map(|case| case.name),
            _ => None,
        }
    }

    pub fn ty(&self) -> Option<Ty> {
        match self {
            Self::Type(ty) => Some(*ty),
            _ => Scalar::from_name(self.word()?).map(Ty::Scalar),
        }
    }

    /// The types of an operand's or a result's values; none when it is absent.
    pub fn types(&self) -> &[Ty] {
        match self {
            Self::Regs(regs) => &regs.types,
            _ => &[],
        }
    }

    /// Equality across spellings: a case equals its name, and a type its name.
    pub fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Type(ty), other) | (other, Self::Type(ty)) => other.ty() == Some(*ty),
            _ => match (self.word(), other.word()) {
                (Some(left), Some(right)) => left == right,
                _ => self == other,
            },
        }
    }

    /// Whether `value` is in this list or range, or is this value.
    pub fn admits(&self, value: &Self) -> bool {
        match (self, value) {
            (Self::List(items), _) => items.iter().any(|item| item.admits(value)),
            (Self::Range(first, last, step), Self::Int(value)) => {
                (first..=last).contains(&value) && value.abs_diff(*first) % step.unsigned_abs().max(1) == 0
            }
            (Self::Range(first, last, _), Self::Range(from, to, _)) => first <= from && from <= to && to <= last,
            (Self::Word(word), Self::Type(ty)) => {
                TypeSet::named(word).map_or_else(|| self.same(value), |set| set.contains(*ty))
            }
            _ => self.same(value),
        }
    }

    /// The types that a list names; of a set, its samples.
    pub fn sample_types(&self) -> Vec<Ty> {
        let mut types = Vec::new();
        for item in self.samples() {
            match item.word().and_then(TypeSet::named) {
                Some(set) => types.extend(set.samples),
                None => types.extend(item.ty()),
            }
        }
        types
    }

    /// The members of a list or a short stepped range; of any other range, its ends.
    pub fn samples(&self) -> Vec<Self> {
        match *self {
            Self::List(ref items) => items.iter().flat_map(Self::samples).collect(),
            Self::Range(first, last, step) if first <= last => {
                let step = step.max(1);
                let steps = last.saturating_sub(first) / step;
                let listed = (step > 1 && steps < LISTED_RANGE) || steps <= 1;
                let picks = if listed { (0..=steps).collect() } else { vec![0, steps] };
                picks.into_iter().map(|pick| Self::Int(first + pick * step)).collect()
            }
            Self::Range(..) | Self::Absent | Self::Unknown => Vec::new(),
            _ => vec![self.clone()],
        }
    }
}

/// The value as a message shows it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("unknown"),
            Self::Absent => f.write_str("absent"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) | Self::Constant(_, value) => value.fmt(f),
            Self::Case(..) | Self::Word(_) => f.write_str(self.word().unwrap_or_default()),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Type(ty) => ty.fmt(f),
            Self::List(items) => f.write_str(&comma_list(items.iter())),
            Self::Range(first, last, 1) => write!(f, "{first}..={last}"),
            Self::Range(first, last, step) => write!(f, "{first}..={last} in steps of {step}"),
            Self::Regs(Regs { constant: Some(value), types, .. }) if types.len() == 1 => {
                f.write_str(&types[0].number(*value))
            }
            Self::Regs(regs) if regs.constants().any(|constant| constant.is_some()) => {
                let shown = |(known, ty): (Option<i64>, &Ty)| known.map_or(ty.to_string(), |value| ty.number(value));
                write!(f, "[{}]", comma_list(regs.constants().zip(&*regs.types).map(shown)))
            }
            Self::Regs(regs) => match &*regs.types {
                [only] => only.fmt(f),
                [first, rest @ ..] if rest.iter().all(|ty| ty == first) => write!(f, "{} x {first}", regs.types.len()),
                types => write!(f, "[{}]", comma_list(types)),
            },
            Self::Effects(effects) => effects.fmt(f),
        }
    }
}
