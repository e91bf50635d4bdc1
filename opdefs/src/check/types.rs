//! The types of expressions, and which of them fit where.
//!
//! Evaluation never fails: what makes no sense is absent or false. So the checker must refuse it.

use crate::source::Span;
use nvvm_model::op::{EnumInfo, Expr, Role, Scalar, Space};

/// What a value is, or what a place wants it to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Fits everywhere. It is also the kind of an expression whose error has been reported.
    Any,
    /// `absent`, which fits everywhere too.
    Absent,
    Bool,
    Int,
    /// A PTX version, such as `8.6`.
    Version,
    Text,
    Type,
    Space,
    Effects,
    /// An operand or a result.
    Values,
    /// A number with a type, such as `i32(1)`.
    Constant,
    Enum(&'static EnumInfo),
    /// A bare word, as a loop's variable holds. Where one is wanted, every word stands for itself.
    Word,
    /// Wanted only: anything, which is true if it is there.
    Condition,
    /// Wanted only: a whole number, or a flag as 0 or 1.
    Bits,
    /// Wanted only: either of those, or a PTX version.
    Ordered,
    /// Wanted only: something with a name, such as a case.
    Named,
    /// Wanted only: what an op or an intrinsic can be passed.
    Argument,
    /// Wanted only: what an MLIR attribute can hold.
    Attribute,
    /// Wanted only: what a string can show.
    Shown,
    /// Wanted only: an op's name, where a dot would start another part.
    OpName,
}

impl Kind {
    /// The name does not tell, since an own enum may be named like a built-in one.
    pub fn is_enum(self, info: &EnumInfo) -> bool {
        matches!(self, Self::Enum(own) if std::ptr::eq(own, info))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    One,
    List,
    Range,
}

/// What a literal may stand for, outside its own kind.
#[derive(Clone, Copy, PartialEq)]
enum Literal {
    /// 0, or a number from 10 up: a PTX version, as `86` is `8.6`.
    Version,
    /// Nothing else. As a PTX version, `8` would be 0.8.
    Digit,
    /// `false`: no value, where the other branches of a choice have one.
    Nothing,
}

/// One thing that an expression can give, and the place that makes it so.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub kind: Kind,
    pub shape: Shape,
    pub origin: Span,
    literal: Option<Literal>,
}

impl Outcome {
    /// Whether it is the literal `false`, which may stand for no value.
    pub fn is_false(&self) -> bool {
        self.literal == Some(Literal::Nothing)
    }
}

/// All that an expression can give. The branches of a choice may differ, as long as each fits
/// wherever the choice is used.
#[derive(Clone, Copy)]
pub struct Type {
    first: Outcome,
    others: &'static [Outcome],
}

/// What a place accepts.
#[derive(Clone, Copy)]
pub struct Want {
    pub kind: Kind,
    /// `None` allows one value, a list or a range.
    pub shape: Option<Shape>,
    /// Whether the value is compared with one of `kind`, and not used as one.
    pub compared: bool,
    /// The place that makes it so, if that is elsewhere.
    pub cause: Option<Span>,
}

impl From<Kind> for Want {
    fn from(kind: Kind) -> Self {
        let is_open = matches!(kind, Kind::Any | Kind::Word | Kind::Condition | Kind::Shown);
        Self { kind, shape: (!is_open).then_some(Shape::One), compared: false, cause: None }
    }
}

impl Want {
    pub const RANGE: Self = Self { kind: Kind::Int, shape: Some(Shape::Range), compared: false, cause: None };

    /// One value, a list or a range.
    pub fn set(kind: Kind) -> Self {
        Self { shape: None, ..kind.into() }
    }

    /// The values that one of `kind`, written at `cause`, can equal.
    pub fn compared_with(kind: Kind, cause: Span) -> Self {
        let kind = if kind == Kind::Absent { Kind::Any } else { kind };
        Self { kind, shape: None, compared: true, cause: Some(cause) }
    }

    pub fn shaped(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// What is wanted of a branch of a choice, or of an item of a list.
    pub fn of_branch(self) -> Self {
        if self.kind == Kind::Condition { Kind::Any.into() } else { self }
    }

    pub fn accepts_kind(&self, found: Kind) -> bool {
        use Kind::*;
        match (self.kind, found) {
            (Any | Condition, _) | (_, Any | Absent) => true,
            (Word, _) if !self.compared => true,
            (Word | Named, Word | Enum(_) | Type | Space) | (Enum(_) | Type | Space, Word) => true,
            (Text, Word) => !self.compared,
            (OpName, Text | Word) => true,
            (Type, Enum(info)) | (Enum(info), Type) => names_any(info, |name| Scalar::from_name(name).is_some()),
            (Space, Enum(info)) | (Enum(info), Space) => names_any(info, is_space),
            // A default or a domain goes by the case's name.
            (Enum(wanted), Enum(given)) if !self.compared => {
                found.is_enum(wanted) || names_any(wanted, |name| names_any(given, |other| other == name))
            }
            (Enum(wanted), Enum(_)) => found.is_enum(wanted),
            (Bits, Int | Bool) | (Ordered, Int | Version) | (Argument, Values | Constant) => true,
            (Ordered, Bool) => !self.compared,
            (Attribute, _) => !matches!(found, Version | Values | Effects),
            (Shown, _) => found != Version,
            (wanted, _) => wanted == found,
        }
    }

    fn accepts(&self, found: &Outcome) -> bool {
        let is_open = found.shape == Shape::One && matches!(found.kind, Kind::Any | Kind::Absent);
        let is_version = (self.kind, found.kind) == (Kind::Version, Kind::Int) && found.literal != Some(Literal::Digit);
        (is_version || self.accepts_kind(found.kind))
            && (is_open || self.shape.is_none_or(|shape| shape == found.shape))
    }

    /// The first thing that `found` can give and that does not fit.
    pub fn misfit(&self, found: Type) -> Option<Outcome> {
        if found.others.is_empty() {
            return Some(found.first).filter(|only| !self.accepts(only));
        }
        // Each branch of a choice among text and other things is written out as text.
        let is_mixed = found.kind() == Kind::Any;
        let is_text = self.kind == Kind::Text && !self.compared && is_mixed;
        let want = if is_text { Self { kind: Kind::Shown, ..*self } } else { *self };
        let is_nothing = |outcome: &Outcome| is_mixed && outcome.is_false();
        found.outcomes().find(|outcome| !want.accepts(outcome) && !is_nothing(outcome))
    }
}

fn names_any(info: &EnumInfo, is_known: impl Fn(&str) -> bool) -> bool {
    info.cases.iter().any(|case| is_known(case.name))
}

fn is_space(name: &str) -> bool {
    Space::from_name(name).is_some()
}

impl Type {
    pub fn new(kind: Kind, shape: Shape, origin: Span) -> Self {
        Self { first: Outcome { kind, shape, origin, literal: None }, others: &[] }
    }

    pub fn one(kind: Kind, origin: Span) -> Self {
        Self::new(kind, Shape::One, origin)
    }

    pub fn of_literal(value: Expr, kind: Kind, origin: Span) -> Self {
        let literal = match value {
            Expr::Int(0 | 10..) => Some(Literal::Version),
            Expr::Int(_) => Some(Literal::Digit),
            Expr::Bool(false) => Some(Literal::Nothing),
            _ => None,
        };
        Self { first: Outcome { kind, shape: Shape::One, origin, literal }, others: &[] }
    }

    pub fn of_field(role: Role, origin: Span) -> Self {
        let (kind, shape) = match role {
            Role::Flag => (Kind::Bool, Shape::One),
            Role::Int => (Kind::Int, Shape::One),
            Role::Range => (Kind::Int, Shape::Range),
            Role::Text => (Kind::Text, Shape::One),
            Role::Effects => (Kind::Effects, Shape::One),
            Role::Type => (Kind::Type, Shape::One),
            Role::Types => (Kind::Type, Shape::List),
            Role::Enum(info) => (Kind::Enum(info), Shape::One),
            Role::Operand | Role::Result | Role::Tied(_) => (Kind::Values, Shape::One),
        };
        Self::new(kind, shape, origin)
    }

    pub fn outcomes(self) -> impl Iterator<Item = Outcome> {
        std::iter::once(self.first).chain(self.others.iter().copied())
    }

    /// The type of a choice between the two.
    pub fn or(self, other: Self) -> Self {
        other.outcomes().fold(self, |all, new| {
            let is_known = all
                .outcomes()
                .any(|known| (known.kind, known.shape, known.literal) == (new.kind, new.shape, new.literal));
            if is_known { all } else { Self { others: [all.others, &[new]].concat().leak(), ..all } }
        })
    }

    /// The same kinds in another shape.
    pub fn shaped(self, shape: Shape) -> Self {
        let reshaped = |outcome: Outcome| Self { first: Outcome { shape, ..outcome }, others: &[] };
        self.others.iter().copied().map(reshaped).fold(reshaped(self.first), Self::or)
    }

    /// Its kind when it is there; `Any` if it can have several.
    pub fn kind(self) -> Kind {
        let mut kinds = self.outcomes().map(|outcome| outcome.kind).filter(|kind| *kind != Kind::Absent);
        let first = kinds.next().unwrap_or(Kind::Absent);
        if kinds.all(|kind| kind == first) { first } else { Kind::Any }
    }

    /// The kind of what it can be compared with.
    pub fn compared_kind(self) -> Kind {
        let may_be_version = |one: Outcome| one.kind == Kind::Absent || one.literal == Some(Literal::Version);
        match self.kind() {
            Kind::Int if self.outcomes().all(may_be_version) => Kind::Ordered,
            kind => kind,
        }
    }

    pub fn has_version(self) -> bool {
        self.outcomes().any(|outcome| outcome.kind == Kind::Version)
    }

    pub fn can_be(self, shape: Shape) -> bool {
        self.outcomes().any(|outcome| outcome.shape == shape)
    }

    /// Whether it is true or false, and never absent.
    pub fn is_flag(self) -> bool {
        self.outcomes().all(|outcome| outcome.kind == Kind::Bool)
    }
}
