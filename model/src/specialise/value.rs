//! What a term gives while a variant is specialised.

use super::{Failure, Outcome};
use crate::{
    does::{Slot, Type},
    op::EnumInfo,
};
use std::{fmt, rc::Rc};

/// The most items that a range may list.
const MAX_ITEMS: i128 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Of a statement, or of a result that has no value yet.
    Nothing,
    Absent,
    Flag(bool),
    /// A number with no type yet. It takes that of whatever it meets.
    Int(i128),
    Real(f64),
    /// With its enum, if it is known to be a case of one.
    Word(Rc<str>, Option<&'static EnumInfo>),
    Type(Type),
    /// From the first number up to the second.
    Range(i128, i128),
    List(Vec<Value>),
    Bits(Bits),
}

/// A value that the thread holds. It is pieces of slots, the lowest first, so that slicing and joining cost nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Bits {
    pub ty: Type,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// `None` for zeros.
    pub slot: Option<Slot>,
    pub offset: u32,
    pub bits: u32,
}

impl Bits {
    pub fn of(slot: Slot, ty: Type) -> Self {
        Self { ty, pieces: vec![Piece { slot: Some(slot), offset: 0, bits: ty.bits() }] }
    }

    pub fn zeros(bits: u32) -> Self {
        Self { ty: Type::Unsigned(bits), pieces: vec![Piece { slot: None, offset: 0, bits }] }
    }

    pub fn width(&self) -> u32 {
        self.ty.bits()
    }

    pub fn viewed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// The bits from `start` up to `end`, which must lie inside it.
    pub fn slice(&self, start: u32, end: u32) -> Self {
        let mut at = 0;
        let pieces = self.pieces.iter().filter_map(|piece| {
            let (first, from, to) = (at, start.max(at), end.min(at + piece.bits));
            at += piece.bits;
            (from < to).then(|| Piece { offset: piece.offset + from - first, bits: to - from, ..*piece })
        });
        Self { ty: Type::Unsigned(end - start), pieces: pieces.collect() }
    }

    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut pieces: Vec<Piece> = Vec::new();
        for piece in parts.into_iter().flat_map(|part| part.pieces) {
            match pieces.last_mut() {
                Some(last) if last.slot == piece.slot && last.offset + last.bits == piece.offset => {
                    last.bits += piece.bits;
                }
                _ => pieces.push(piece),
            }
        }
        Self { ty: Type::Unsigned(pieces.iter().map(|piece| piece.bits).fold(0, u32::saturating_add)), pieces }
    }

    pub fn split(&self, ty: Type) -> impl Iterator<Item = Self> {
        (0..self.width() / ty.bits())
            .map(move |index| self.slice(index * ty.bits(), (index + 1) * ty.bits()).viewed(ty))
    }
}

impl Value {
    pub fn word(text: &str) -> Self {
        Self::Word(text.into(), None)
    }

    pub fn unwanted(&self, wanted: impl fmt::Display) -> Failure {
        Failure::new(format!("expected {wanted}, found {self}"))
    }

    pub fn int(&self) -> Outcome<i128> {
        match *self {
            Self::Int(value) => Ok(value),
            Self::Flag(value) => Ok(value.into()),
            _ => Err(self.unwanted("a number that the variant fixes")),
        }
    }

    /// Whether it holds, if the variant alone decides that.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Flag(value) => Some(*value),
            Self::Absent => Some(false),
            Self::Word(..) => Some(true),
            _ => None,
        }
    }

    /// The type that it names.
    pub fn as_type(&self) -> Outcome<Type> {
        match self {
            Self::Type(ty) => Some(*ty),
            Self::Word(word, _) => Type::named(word),
            _ => None,
        }
        .ok_or_else(|| self.unwanted("a type"))
    }

    /// Its own type, that of its elements, or the one that it names.
    pub fn type_of(&self) -> Outcome<Type> {
        match self {
            Self::Bits(bits) => Ok(bits.ty),
            Self::List(items) if !items.is_empty() => items[0].type_of(),
            _ => self.as_type().map_err(|_| self.unwanted("a value with a type")),
        }
    }

    pub fn width(&self) -> Outcome<u32> {
        match self {
            Self::List(items) => items.iter().try_fold(0u32, |sum, item| Ok(sum.saturating_add(item.width()?))),
            _ => Ok(self.type_of()?.bits()),
        }
    }

    pub fn items(self) -> Outcome<Vec<Self>> {
        match self {
            Self::List(items) => Ok(items),
            Self::Range(start, end) if end.saturating_sub(start) <= MAX_ITEMS => {
                Ok((start..end).map(Self::Int).collect())
            }
            _ => Err(self.unwanted(format!("a list, or a range of up to {MAX_ITEMS} numbers"))),
        }
    }

    /// The single values in it. Absent ones are left out.
    pub fn elements(self) -> Vec<Self> {
        match self {
            Self::List(items) => items.into_iter().flat_map(Self::elements).collect(),
            Self::Absent => Vec::new(),
            single => vec![single],
        }
    }

    /// All its bits as one value.
    pub fn joined(self) -> Outcome<Bits> {
        match self {
            Self::Bits(bits) => Ok(bits),
            Self::List(items) if !items.is_empty() => {
                Ok(Bits::join(items.into_iter().map(Self::joined).collect::<Outcome<Vec<_>>>()?))
            }
            _ => Err(self.unwanted("a value with a type")),
        }
    }

    /// How many values it is made of, which is what copying it costs.
    pub fn size(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.iter().map(Self::size).sum::<usize>(),
            Self::Bits(bits) => bits.pieces.len(),
            _ => 1,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("no value"),
            Self::Absent => f.write_str("a field that is absent"),
            Self::Flag(value) => write!(f, "`{value}`"),
            Self::Int(value) => write!(f, "the number {value}"),
            Self::Real(value) => write!(f, "the number {value:?}"),
            Self::Word(word, _) => write!(f, "the word `{word}`"),
            Self::Type(ty) => write!(f, "the type `{ty}`"),
            Self::Range(start, end) => write!(f, "the range {start}..{end}"),
            Self::List(items) => write!(f, "a list of {}", items.len()),
            Self::Bits(bits) => write!(f, "a `{}`", bits.ty),
        }
    }
}
