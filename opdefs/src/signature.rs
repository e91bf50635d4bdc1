//! What Rust's type checker sees of an op. The emitter, the derives, `explain` and `diff` all read this.

mod generic;
mod waits;

pub use generic::Generics;
pub use waits::{Wait, is_started, passed_operand};

use crate::{Definitions, OpDef, code, names};
use nvvm_model::{
    EffectSet, OpInfo,
    op::{EnumInfo, Expr, Field, Role, Scalar, Ty, TypeSet, Value, Variant},
};

/// A set of types with a longer name than this is named by its size and a hash.
const LONGEST_EITHER_NAME: usize = 64;

/// An op's public items.
pub struct Signature {
    /// The cursor's method, before any `r#`.
    pub method: &'static str,
    /// The marker type. It also names the op's cases of `OpKind` and `View`, and starts its other types' names.
    pub marker: String,
    pub family: String,
    /// The marker traits that it implements.
    pub traits: Vec<&'static str>,
    /// The method's arguments, in order.
    pub arguments: Vec<Parameter>,
    /// The builder's methods.
    pub setters: Vec<Parameter>,
    /// The operand that `release` and `through` give. It is among the setters, but has no method.
    pub passed: Option<usize>,
    /// Whether it ends with `start()`, in place of `build()`.
    pub is_started: bool,
    pub wait: Option<Wait>,
    /// Its results. `build()` gives several in a struct, and `start()` in a tuple.
    pub results: Vec<Member>,
    /// The fields of its case of `View`.
    pub view: Vec<Member>,
    /// The arguments of `fragments`, which exists if `fragments` is not empty.
    pub fragment_arguments: Vec<Member>,
    pub fragments: Vec<&'static str>,
    /// For an op whose method builds it at once, with no builder.
    pub generics: Option<Generics>,
}

/// A field that a caller gives. `index` is its place among the op's fields.
pub struct Parameter {
    pub index: usize,
    pub name: &'static str,
    pub takes: Takes,
}

#[derive(PartialEq)]
pub enum Takes {
    Operand { kind: Kind, variadic: bool },
    Attribute(Attribute),
    Types,
}

/// The values that rustc lets an operand be given.
#[derive(PartialEq)]
pub enum Kind {
    OneOf(Vec<Ty>),
    /// A set of types that the language has a word for, by that word.
    Set(&'static str),
    Any,
    /// Any value, or a `Pending` one.
    InFlight,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    Flag,
    Int,
    Range,
    Text,
    Effects,
    Type,
    /// `imported` if `nvvm-ops` declares it, and not these definitions.
    Enum {
        info: &'static EnumInfo,
        imported: bool,
    },
}

/// A field that has one concrete Rust type.
pub struct Member {
    pub index: usize,
    pub name: &'static str,
    pub holds: Holds,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Typed(Ty),
    Value,
    Pending,
    Attribute(Attribute),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    One,
    Optional,
    Many,
}

/// The indices of the method's arguments: the required operands, then the required attributes.
pub fn arguments(op: &OpInfo) -> Vec<usize> {
    let mut required: Vec<usize> = (0..op.fields.len()).filter(|index| op.fields[*index].is_required()).collect();
    required.sort_by_key(|index| op.fields[*index].is_attribute());
    required
}

/// Whether a field is given through a method of the builder.
pub fn is_setter(field: &Field) -> bool {
    !field.is_result() && !field.is_required()
}

/// The trait that holds a family's methods.
pub fn family_trait(family: &str) -> String {
    format!("{}Ops", names::camel_case(family))
}

impl Signature {
    pub fn of(definitions: &Definitions, op: &OpDef) -> Self {
        let (info, effects) = (op.info, op.info.effects());
        let fields = Fields { definitions, op: info, is_async: effects.contains(EffectSet::ASYNC) };
        let those = |keep: fn(&Field) -> bool| (0..info.fields.len()).filter(move |index| keep(&info.fields[*index]));
        let traits = [
            ("Pure", effects.is_pure()),
            ("Mergeable", effects.is_mergeable()),
            ("Removable", effects.is_removable()),
            ("Volatile", effects.is_volatile()),
            ("Convergent", effects.is_convergent()),
        ];
        let is_viewed =
            |field: &Field| !field.is_result() && !matches!(field.role, Role::Effects | Role::Type | Role::Types);
        Self {
            method: info.rust_name,
            marker: names::camel_case(info.rust_name),
            family: definitions.family(op),
            traits: traits.iter().filter(|(_, holds)| *holds).map(|(name, _)| *name).collect(),
            arguments: arguments(info).into_iter().map(|index| fields.parameter(index)).collect(),
            setters: those(is_setter).map(|index| fields.parameter(index)).collect(),
            passed: passed_operand(info),
            is_started: is_started(info),
            wait: Wait::of(definitions, info),
            results: those(Field::is_result).map(|index| fields.member(index)).collect(),
            view: those(is_viewed).map(|index| fields.member(index)).collect(),
            fragment_arguments: deciding_fragments(op).map(|index| fields.member(index)).collect(),
            fragments: op.fragments.iter().map(|index| info.fields[*index].name).collect(),
            generics: Generics::of(info),
        }
    }

    /// The arguments, then the builder's methods.
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.arguments.iter().chain(&self.setters)
    }

    /// The setters that the builder has a method for.
    pub fn methods(&self) -> impl Iterator<Item = &Parameter> {
        self.setters.iter().filter(|setter| Some(setter.index) != self.passed)
    }

    /// Whether its results come in a struct of their own.
    pub fn has_results_struct(&self) -> bool {
        self.results.len() > 1 && !self.is_started
    }

    /// The method that ends a call.
    pub fn ending(&self) -> &'static str {
        if self.is_started { "start" } else { "build" }
    }

    /// The Rust type of a result, which may follow from those of the arguments.
    pub fn result_type(&self, result: &Member, runtime: &str) -> String {
        if let (Holds::Pending, Some(Wait { module, marker })) = (result.holds, &self.wait) {
            let path = if runtime.is_empty() { marker.clone() } else { format!("{module}::{marker}") };
            return result.count.of(format!("{runtime}PendingOn<'c, 'a, {path}>"));
        }
        let follows = self.generics.as_ref().and_then(|generics| generics.output.clone());
        follows.unwrap_or_else(|| result.rust(runtime))
    }

    /// The type that a call gives, as [`Member::rust`] writes it.
    pub fn output(&self, runtime: &str) -> String {
        match &self.results[..] {
            [] => "()".into(),
            _ if self.passed.is_some() => "()".into(),
            [only] => self.result_type(only, runtime),
            several if self.is_started => {
                code::list("(", &Vec::from_iter(several.iter().map(|one| self.result_type(one, runtime))), ")", 1)
            }
            _ => format!("{}Results<'c, 'a>", self.marker),
        }
    }
}

/// The attributes on which the sizes and types of the fragments depend.
fn deciding_fragments(op: &OpDef) -> impl Iterator<Item = usize> + use<> {
    let info = op.info;
    let (mut deciding, mut open) = (vec![false; info.fields.len()], op.fragments.clone());
    while let Some(field) = open.pop().map(|index| &info.fields[index]) {
        for expr in [field.ty, field.count].iter().filter(|_| !field.is_attribute()) {
            expr.each_field(info, &mut |other| {
                open.extend((!std::mem::replace(&mut deciding[other], true)).then_some(other));
            });
        }
    }
    (0..info.fields.len()).filter(move |index| {
        deciding[*index] && matches!(info.fields[*index].role, Role::Enum(_) | Role::Int | Role::Flag)
    })
}

/// The types that a field may have in any variant, if those are known and each has a Rust kind.
fn fixed_types(op: &'static OpInfo, field: &Field) -> Option<Vec<Ty>> {
    let mut types: Vec<Ty> = Vec::new();
    for ty in Variant::unknown(op).eval(&field.ty).samples().iter().map(Value::ty) {
        let ty = ty.filter(|ty| matches!(ty, Ty::Scalar(_) | Ty::Vector(..)))?;
        types.extend((!types.contains(&ty)).then_some(ty));
    }
    (!types.is_empty()).then_some(types)
}

/// Works out the Rust types of one op's fields.
struct Fields<'a> {
    definitions: &'a Definitions,
    op: &'static OpInfo,
    is_async: bool,
}

impl Fields<'_> {
    fn attribute(&self, role: Role) -> Option<Attribute> {
        Some(match role {
            Role::Flag => Attribute::Flag,
            Role::Int => Attribute::Int,
            Role::Range => Attribute::Range,
            Role::Text => Attribute::Text,
            Role::Effects => Attribute::Effects,
            Role::Type => Attribute::Type,
            Role::Enum(info) => {
                let declared = self.definitions.enumeration(info);
                Attribute::Enum {
                    info,
                    imported: declared.is_none_or(|found| self.definitions.sources[found.file].imported),
                }
            }
            _ => return None,
        })
    }

    fn parameter(&self, index: usize) -> Parameter {
        let field = &self.op.fields[index];
        let takes = if field.is_operand() {
            let is_tied = self.op.fields.iter().any(|other| other.role == Role::Tied(index));
            let open = match field.ty {
                _ if is_tied => Kind::InFlight,
                Expr::Word(word) if word != "any" && TypeSet::named(word).is_some() => Kind::Set(word),
                _ => Kind::Any,
            };
            let kind = fixed_types(self.op, field).map_or(open, Kind::OneOf);
            Takes::Operand { kind, variadic: field.is_variadic() }
        } else {
            self.attribute(field.role).map_or(Takes::Types, Takes::Attribute)
        };
        Parameter { index, name: field.name, takes }
    }

    fn member(&self, index: usize) -> Member {
        let field = &self.op.fields[index];
        let holds = match self.attribute(field.role) {
            Some(attribute) => Holds::Attribute(attribute),
            None if field.is_result() && self.is_async => Holds::Pending,
            None => match fixed_types(self.op, field).as_deref() {
                Some([only]) => Holds::Typed(*only),
                _ => Holds::Value,
            },
        };
        let lists_types = matches!(field.ty, Expr::Field(other) if self.op.fields[other].role == Role::Types);
        let may_be_absent = field.when != Expr::Bool(true) || (field.optional && !field.is_result());
        let count = match field.role {
            _ if field.is_variadic() || lists_types => Count::Many,
            Role::Flag => Count::One,
            _ if may_be_absent => Count::Optional,
            _ => Count::One,
        };
        Member { index, name: field.name, holds, count }
    }
}

/// The kind of exactly this type. Each `rust` function takes the path that leads to the runtime's names.
pub fn kind_of(ty: Ty, runtime: &str) -> String {
    match ty {
        Ty::Scalar(Scalar::Ptr(space)) => format!("{runtime}Ptr<{runtime}{}>", names::camel_case(space.name())),
        Ty::Vector(lanes, scalar) => format!("{runtime}Vector<{lanes}, {}>", kind_of(Ty::Scalar(scalar), runtime)),
        _ => format!("{runtime}{}", names::camel_case(&ty.to_string())),
    }
}

/// The name of the kind that takes any of several types: `I32OrF32`, or `PtrGenericOrShared`.
pub fn either_name(types: &[Ty]) -> String {
    let word = |ty: &Ty| match ty.space() {
        Some(space) => names::camel_case(space.name()),
        None => names::camel_case(&ty.to_string().replace(['<', ',', ' ', '>'], "_")),
    };
    let prefix = if types.iter().all(|ty| ty.space().is_some()) { "Ptr" } else { "" };
    let name = format!("{prefix}{}", types.iter().map(word).collect::<Vec<_>>().join("Or"));
    if name.len() <= LONGEST_EITHER_NAME {
        return name;
    }
    // FNV-1a, since the name is public and the standard hashers may change between Rust versions.
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("OneOf{}Types{hash:08X}", types.len())
}

impl Kind {
    pub fn rust(&self, runtime: &str) -> String {
        match self {
            Self::OneOf(types) if types.len() == 1 => kind_of(types[0], runtime),
            Self::OneOf(types) => format!("either::{}", either_name(types)),
            Self::Set(word) => format!("{runtime}{}", names::camel_case(word)),
            Self::Any => format!("{runtime}Any"),
            Self::InFlight => format!("{runtime}InFlight"),
        }
    }
}

impl Attribute {
    /// Whether it is an enum with cases that `ty::F32` and its kin can stand for.
    pub fn names_types(self) -> bool {
        matches!(self, Self::Enum { info, .. } if !info.types().is_empty())
    }

    pub fn rust(self, runtime: &str) -> String {
        match self {
            Self::Flag => "bool".into(),
            Self::Int => "i64".into(),
            Self::Range => format!("{runtime}Range<i64>"),
            Self::Text => format!("{runtime}String"),
            Self::Effects => format!("{runtime}EffectSet"),
            Self::Type => format!("{runtime}ValueType"),
            Self::Enum { info, imported: true } => format!("::nvvm_ops::{}", names::rust_spelling(info.name)),
            Self::Enum { info, .. } => names::rust_spelling(info.name),
        }
    }
}

impl Parameter {
    pub fn rust(&self, runtime: &str) -> String {
        match &self.takes {
            Takes::Operand { kind, variadic } => {
                let one = format!("impl {runtime}Operand<'c, 'a, {}>", kind.rust(runtime));
                if *variadic { format!("&[{one}]") } else { one }
            }
            Takes::Types => format!("&[impl {runtime}ty::TypeArgument<'c, 'a>]"),
            Takes::Attribute(attribute) if attribute.names_types() => {
                format!("impl {runtime}Into<{}>", attribute.rust(runtime))
            }
            Takes::Attribute(Attribute::Int) => format!("impl {runtime}Into<i64>"),
            Takes::Attribute(Attribute::Type) => format!("impl {runtime}ty::TypeArgument<'c, 'a>"),
            Takes::Attribute(Attribute::Text) => "&str".into(),
            Takes::Attribute(attribute) => attribute.rust(runtime),
        }
    }
}

impl Member {
    pub fn rust(&self, runtime: &str) -> String {
        let one = match self.holds {
            Holds::Typed(ty) => format!("{runtime}Typed<'c, 'a, {}>", kind_of(ty, runtime)),
            Holds::Value => format!("{runtime}Value<'c, 'a>"),
            Holds::Pending => format!("{runtime}Pending<'c, 'a>"),
            Holds::Attribute(attribute) => attribute.rust(runtime),
        };
        self.count.of(one)
    }
}

impl Count {
    fn of(self, one: String) -> String {
        match self {
            Self::One => one,
            Self::Optional => format!("Option<{one}>"),
            Self::Many => format!("Vec<{one}>"),
        }
    }
}
