//! What MLIR, LLVM and ptxas say about themselves, as plain data.

use nvvm_model::{PtxVersion, Target};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

/// Names are kept without `nvvm.` and `llvm.nvvm.`.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub mlir_version: Option<String>,
    pub llvm_version: Option<String>,
    pub ops: BTreeMap<String, Op>,
    /// By mnemonic.
    pub enums: BTreeMap<String, Enum>,
    /// Empty when only MLIR's files were at hand.
    pub intrinsics: BTreeMap<String, Intrinsic>,
    pub ptxas: Option<Ptxas>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Op {
    /// The operands and attributes in MLIR's order, then the results.
    pub parts: Vec<Part>,
    pub traits: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    pub name: String,
    /// Alternatives have `|` between them. A dialect's attribute is `#` and its mnemonic.
    pub ty: String,
    pub presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartKind {
    Operand,
    Attribute,
    Result,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Required,
    Optional,
    Variadic,
    Default(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    /// Whether it is spelt `#nvvm.mnemonic<case>`, and not `#nvvm<mnemonic case>`.
    pub bracketed: bool,
    pub cases: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Intrinsic {
    pub signature: String,
    pub properties: BTreeSet<String>,
    /// The declared ops that lower to it, or that replace a form which does.
    pub users: Users,
}

/// For each op, the `field=case` that all its variants behind an intrinsic have.
pub type Users = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, Debug)]
pub struct Ptxas {
    pub version: String,
    pub newest_ptx: PtxVersion,
    pub targets: BTreeSet<Target>,
    /// The declared ops that it takes on no target.
    pub refused: BTreeSet<String>,
}

impl Facts {
    /// The enum that an attribute holds, with its mnemonic.
    pub fn enum_of(&self, part: &Part) -> Option<(&String, &Enum)> {
        self.enums.get_key_value(part.ty.strip_prefix('#')?)
    }

    /// The intrinsic that a call names, less the types that an overloaded one has at its end.
    pub fn intrinsic_called<'a>(&self, callee: &'a str) -> Option<&'a str> {
        let mut prefixes = std::iter::successors(Some(callee), |name| Some(name.rsplit_once('.')?.0));
        prefixes.find(|name| self.intrinsics.contains_key(*name))
    }
}

impl Op {
    pub const PURE: &str = "pure";
    pub const SEGMENTS: &str = "segments";
    /// How each trait that limits the targets starts.
    pub const TARGETS: &str = "sm";

    pub fn is_pure(&self) -> bool {
        self.traits.contains(Self::PURE)
    }

    pub fn parts_of(&self, kind: PartKind) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.kind == kind)
    }

    pub fn target_traits(&self) -> Vec<&str> {
        self.traits.iter().map(String::as_str).filter(|name| name.starts_with(Self::TARGETS)).collect()
    }
}

impl PartKind {
    pub const ALL: [Self; 3] = [Self::Operand, Self::Attribute, Self::Result];

    pub fn name(self) -> &'static str {
        match self {
            Self::Operand => "operand",
            Self::Attribute => "attribute",
            Self::Result => "result",
        }
    }
}

impl Part {
    /// The type, and how often it occurs.
    pub fn shape(&self) -> String {
        match &self.presence {
            Presence::Required => self.ty.clone(),
            Presence::Optional => format!("{} optional", self.ty),
            Presence::Variadic => format!("{} variadic", self.ty),
            Presence::Default(value) => format!("{} default {value}", self.ty),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind.name(), self.name)
    }
}

impl Enum {
    pub fn attribute(&self, mnemonic: &str, case: &str) -> String {
        if self.bracketed { format!("#nvvm.{mnemonic}<{case}>") } else { format!("#nvvm<{mnemonic} {case}>") }
    }
}

impl Intrinsic {
    /// Each op, and after it its cases.
    pub fn user_words(&self) -> impl Iterator<Item = &str> {
        self.users.iter().flat_map(|(op, cases)| [op].into_iter().chain(cases)).map(String::as_str)
    }

    fn has(&self, property: &str) -> bool {
        self.properties.contains(property)
    }

    pub fn is_convergent(&self) -> bool {
        self.has("Convergent")
    }

    /// Whether LLVM takes its result to follow from its operands alone.
    pub fn is_pure(&self) -> bool {
        self.has("NoMem") && !self.has("HasSideEffects")
    }

    /// Whether LLVM may make one call of two.
    pub fn is_mergeable(&self) -> bool {
        (self.has("NoMem") || self.has("ReadMem")) && !self.has("HasSideEffects")
    }

    /// What LLVM takes it to touch, as bits that only comparison gives a meaning.
    pub fn memory_reach(&self) -> u8 {
        let (arguments, hidden, other) = (1, 2, 4);
        let places = [
            ("NoMem", if self.has("HasSideEffects") { arguments | hidden | other } else { 0 }),
            ("ArgMemOnly", arguments),
            ("InaccessibleMemOnly", hidden),
            ("InaccessibleMemOrArgMemOnly", arguments | hidden),
        ];
        let places = places.iter().find(|(name, _)| self.has(name)).map_or(arguments | hidden | other, |found| found.1);
        (if self.has("WriteMem") { 0 } else { places }) | (if self.has("ReadMem") { 0 } else { places << 3 })
    }

    pub fn touches_all_memory(&self) -> bool {
        self.memory_reach() == 0b111_111
    }
}
