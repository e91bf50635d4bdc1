//! The static description of an op.

use super::meaning::Meaning;
use crate::{
    does::Term,
    effects::{EffectSet, Resource},
    target::{Platform, Target},
};

/// Everything that a definition says about one op.
pub struct OpInfo {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub rust_name: &'static str,
    #[doc(hidden)]
    pub fields: &'static [Field],
    #[doc(hidden)]
    pub lets: &'static [Expr],
    #[doc(hidden)]
    pub tables: &'static [Table],
    #[doc(hidden)]
    pub constraints: &'static [Constraint],
    #[doc(hidden)]
    pub effect_rules: &'static [(Effect, Expr)],
    #[doc(hidden)]
    pub requirements: &'static [Requirement],
    #[doc(hidden)]
    pub lowerings: &'static [Lowering],
    #[doc(hidden)]
    pub written: Written,
    #[doc(hidden)]
    pub does: Option<&'static Does>,
    #[doc(hidden)]
    pub platform: &'static Platform,
}

/// What an op computes.
#[derive(Debug)]
pub struct Does {
    pub body: Term,
    /// What each `Term::Outer` stands for.
    pub outer: &'static [Expr],
}

/// How an item of the definitions appears in PTX.
#[derive(Clone, Copy, Debug)]
pub enum Written {
    /// As an instruction or a special register.
    As {
        /// The template of what the op lowers to. An `instruction` has none.
        lowered: Expr,
        /// The templates of its `spelt` lines.
        spelt: &'static [Expr],
    },
    /// However LLVM chooses.
    Ordinary,
    /// In the instructions that match `scope`, the modifiers `written` stand for `meant`.
    Synonym { scope: &'static str, written: &'static str, meant: &'static str },
}

/// An attribute, operand or result.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub role: Role,
    /// The field exists only in variants where this holds.
    pub when: Expr,
    pub optional: bool,
    pub default: Expr,
    /// The values allowed: for an operand, those allowed when it is a constant.
    pub domain: Expr,
    /// No tool rejects a value outside the domain.
    pub unenforced: bool,
    /// A type, or a list of the types allowed.
    pub ty: Expr,
    /// How many values it takes; absent for exactly one.
    pub count: Expr,
    pub means: &'static [Means],
}

/// What one `means` line says of a field.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    pub meaning: Meaning,
    pub argument: Expr,
    pub when: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Flag,
    Int,
    Range,
    Text,
    Effects,
    Type,
    Types,
    Enum(&'static EnumInfo),
    Operand,
    Result,
    /// A result that shares its registers with the operand at this index.
    Tied(usize),
}

#[derive(Debug)]
pub struct EnumInfo {
    pub name: &'static str,
    pub cases: &'static [Case],
}

#[derive(Debug)]
pub struct Case {
    pub name: &'static str,
    pub ptx: &'static str,
    /// The whole MLIR attribute.
    pub mlir: &'static str,
}

/// Rows of allowed combinations, each with the values that follow from it.
#[derive(Debug)]
pub struct Table {
    /// Field indices.
    pub keys: &'static [usize],
    pub rows: &'static [Row],
}

/// One pattern for each key (absent matches anything), then one value for each column.
#[derive(Debug)]
pub struct Row(pub &'static [Expr], pub &'static [Expr]);

#[derive(Debug)]
pub struct Constraint {
    pub holds: Expr,
    pub message: Expr,
    /// The index of the field that an error names.
    pub blames: usize,
    /// No tool rejects a call that breaks it.
    pub unenforced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Pure,
    Volatile,
    Invariant,
    Convergent,
    Exits,
    Partial,
    /// Changes how many registers the thread owns, so its kernel must fix how many it starts with.
    ResizesRegisters,
    /// Gives every thread of a block the same value, so a branch on it cannot part them.
    Uniform,
    /// Ready only after the named op.
    Async(&'static str),
    Reads(Place),
    Writes(Place),
    /// Whatever the caller states in the field at this index.
    Declared(usize),
}

/// A resource, the pointer operand that leads to it, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(pub Option<Resource>, pub Option<usize>);

#[derive(Debug)]
pub struct Requirement {
    pub when: Expr,
    /// The first PTX version, or the range of versions.
    pub ptx: Expr,
    /// The first GPU, or the range of GPUs.
    pub sm: Expr,
    /// If not empty, the target must match one of these.
    pub among: &'static [Target],
}

#[derive(Clone, Copy, Debug)]
pub struct Lowering {
    pub when: Expr,
    /// False for an unsound form, which is recognised in IR and replaced, but never built.
    pub built: bool,
    pub form: Form,
    pub lacks: &'static [(Lack, Expr)],
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Dialect {
        name: &'static str,
        operands: &'static [Expr],
        attributes: &'static [(&'static str, Expr)],
        segments: bool,
        packing: Packing,
    },
    Intrinsic {
        name: Expr,
        operands: &'static [Expr],
    },
    Asm {
        text: Expr,
        /// A range that the first result is known to lie in.
        assume: Expr,
    },
}

/// How a dialect op returns its results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    /// A struct when there are several.
    Auto,
    /// A struct, even of one.
    Packed,
    /// One MLIR result each.
    Unpacked,
}

/// What a lowering promises less, or more, than the declared effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lack {
    /// LLVM does not know that it is convergent.
    Convergence,
    /// LLVM does not know all the memory that it touches.
    Memory,
    /// LLVM takes it for plain arithmetic, free to leave its block.
    Anchor,
    /// LLVM knows that it is convergent, but its machine instruction does not say so.
    Padding,
    /// MLIR does not know that it is pure. Costs a merge; needs no guard.
    Cse,
    /// Neither MLIR nor LLVM knows that it is pure. Costs a merge; needs no guard.
    Merging,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expr {
    Absent,
    Bool(bool),
    Int(i64),
    /// An enum case, a type or an address space, by name.
    Word(&'static str),
    Text(&'static str),
    Field(usize),
    Let(usize),
    /// A table's index, then a column's.
    Column(usize, usize),
    List(&'static [Expr]),
    Concat(&'static [Expr]),
    /// Text around a value, all of which vanishes when the value is absent.
    Affix(&'static str, &'static Expr, &'static str),
    If(&'static [Expr; 3]),
    Call(Func, &'static [Expr]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Func {
    Not,
    And,
    Or,
    Eq,
    Lt,
    Le,
    In,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Min,
    Max,
    Range,
    Start,
    End,
    Vector,
    Struct,
    Ptr,
    TypeOf,
    SpaceOf,
    Count,
    Bits,
    Lanes,
    Element,
    Name,
    Number,
    Unit,
    Constant,
    Splice,
    Statements,
    Known,
    /// A PTX version as text. No definition calls it by name.
    Decimal,
}

impl Field {
    /// What a field is unless its declaration says otherwise.
    pub const PLAIN: Self = Self {
        name: "",
        role: Role::Operand,
        when: Expr::Bool(true),
        optional: false,
        default: Expr::Absent,
        domain: Expr::Absent,
        unenforced: false,
        ty: Expr::Absent,
        count: Expr::Absent,
        means: &[],
    };

    /// Whether it has this meaning in some variant.
    #[inline]
    pub fn may_mean(&self, meaning: Meaning) -> bool {
        self.means.iter().any(|means| means.meaning == meaning)
    }

    pub fn is_result(&self) -> bool {
        matches!(self.role, Role::Result | Role::Tied(_))
    }

    pub fn is_operand(&self) -> bool {
        self.role == Role::Operand
    }

    pub fn is_attribute(&self) -> bool {
        !self.is_operand() && !self.is_result()
    }

    pub fn is_variadic(&self) -> bool {
        self.count != Expr::Absent
    }

    /// Whether every call must give it.
    pub fn is_required(&self) -> bool {
        let may_be_left_out = self.optional || self.role == Role::Flag || self.default != Expr::Absent;
        !self.is_result() && !may_be_left_out && self.when == Expr::Bool(true)
    }
}

impl PartialEq for EnumInfo {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for EnumInfo {}

impl std::hash::Hash for EnumInfo {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Effect {
    pub(super) fn flag(self) -> EffectSet {
        match self {
            Self::Volatile => EffectSet::VOLATILE,
            Self::Invariant => EffectSet::INVARIANT,
            Self::Convergent => EffectSet::CONVERGENT,
            Self::Exits => EffectSet::EXITS,
            Self::Partial => EffectSet::PARTIAL,
            Self::Async(_) => EffectSet::ASYNC,
            _ => EffectSet::PURE,
        }
    }
}

impl OpInfo {
    /// The operand through which it first writes.
    #[doc(hidden)]
    pub fn written_address(&self) -> Option<usize> {
        self.effect_rules
            .iter()
            .find_map(|(effect, _)| if let Effect::Writes(Place(_, at)) = effect { *at } else { None })
    }

    /// All that decides a variant's effects and its lowering.
    #[doc(hidden)]
    pub fn behaviour(&self) -> impl Iterator<Item = Expr> + use<> {
        let effects = self.effect_rules.iter().flat_map(|(effect, when)| match *effect {
            Effect::Reads(Place(_, Some(field))) | Effect::Writes(Place(_, Some(field))) => [*when, Expr::Field(field)],
            _ => [*when, Expr::Absent],
        });
        effects.chain(self.lowerings.iter().map(|lowering| lowering.when))
    }
}

impl Lack {
    /// Each under its name in a definition.
    pub const NAMED: [(&'static str, Self); 6] = [
        ("convergence", Self::Convergence),
        ("memory", Self::Memory),
        ("anchor", Self::Anchor),
        ("padding", Self::Padding),
        ("cse", Self::Cse),
        ("merging", Self::Merging),
    ];
}

impl Expr {
    /// Calls `visit` with each field that the expression depends on, through lets and tables too.
    pub fn each_field(&self, op: &OpInfo, visit: &mut dyn FnMut(usize)) {
        match *self {
            Self::Field(index) => visit(index),
            Self::Let(index) => op.lets[index].each_field(op, visit),
            Self::Column(table, column) => {
                op.tables[table].keys.iter().for_each(|key| visit(*key));
                op.tables[table].rows.iter().for_each(|row| row.1[column].each_field(op, visit));
            }
            Self::List(parts) | Self::Concat(parts) | Self::Call(_, parts) => {
                parts.iter().for_each(|part| part.each_field(op, visit));
            }
            Self::If(parts) => parts.iter().for_each(|part| part.each_field(op, visit)),
            Self::Affix(_, inner, _) => inner.each_field(op, visit),
            Self::Absent | Self::Bool(_) | Self::Int(_) | Self::Word(_) | Self::Text(_) => {}
        }
    }
}
