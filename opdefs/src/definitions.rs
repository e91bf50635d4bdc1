//! Checked definitions: what the checker hands to the emitters.

use crate::source::{FileId, Source, Span};
use nvvm_model::{
    OpInfo, Registry,
    does::Function,
    op::{EnumInfo, Lack},
    target::Platform,
};

pub struct Definitions {
    pub sources: Vec<Source>,
    pub platform: &'static Platform,
    /// Whether the targets are declared here, and not taken from `nvvm-ops`.
    pub owns_platform: bool,
    pub enums: Vec<EnumDef>,
    /// The ops declared here. Those of imported files are left out.
    pub ops: Vec<OpDef>,
    /// The ops of imported files, which `nvvm-ops` has the bindings of.
    pub imported_ops: Vec<OpDef>,
    /// The instructions and synonyms, which have no builder and serve only to read assembly.
    pub notation: Vec<OpDef>,
    pub omissions: Vec<Omission>,
    /// The shared functions of `does` blocks, the imported ones too.
    pub functions: Vec<FunctionDef>,
}

#[derive(Clone)]
pub struct EnumDef {
    pub info: &'static EnumInfo,
    pub doc: String,
    pub case_docs: Vec<String>,
    pub case_spans: Vec<Span>,
    pub file: FileId,
    pub span: Span,
}

#[derive(Clone)]
pub struct FunctionDef {
    pub info: &'static Function,
    pub parameters: Vec<&'static str>,
    pub doc: String,
    pub span: Span,
    pub name_span: Span,
}

pub struct OpDef {
    pub info: &'static OpInfo,
    pub doc: String,
    /// One for each field; may be empty.
    pub field_docs: Vec<String>,
    /// Why the effects differ from MLIR's or LLVM's.
    pub differences: Vec<String>,
    /// Whether one of `differences` is the user's own, and not inherited from a built-in class.
    pub insists: bool,
    /// Why a lowering lacks something.
    pub lack_reasons: Vec<(Lack, String)>,
    /// Former Rust names, kept as deprecated.
    pub aliases: Vec<String>,
    /// The indices of the fields that are a matrix op's fragments.
    pub fragments: Vec<usize>,
    /// Its `does` block, which may be a class's.
    pub does: Option<Span>,
    /// Its size with classes and lets expanded, which is what trying one value of a field costs. At least 1.
    pub terms: usize,
    /// The whole item, doc comment included.
    pub span: Span,
    pub name_span: Span,
}

/// Something of upstream's that is left out on purpose.
#[derive(Clone, Debug)]
pub struct Omission {
    /// `op`, `operand`, `attribute`, `case`, `intrinsic`, `register`, `instruction`, `modifier` or `semantics`.
    pub kind: &'static str,
    /// A name, in which `*` matches any text.
    pub pattern: String,
    /// The kind of reason: `internal`, `unassembled`, `duplicate`, `deferred`, `plain` or `deprecated`.
    pub class: Option<&'static str>,
    pub reason: String,
    pub span: Span,
}

impl Omission {
    pub fn matches(&self, name: &str) -> bool {
        let mut pieces = self.pattern.split('*');
        let Some(mut rest) = name.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
        let Some(last) = pieces.next_back() else { return rest.is_empty() };
        pieces.all(|piece| rest.split_once(piece).map(|(_, after)| rest = after).is_some()) && rest.ends_with(last)
    }
}

impl Definitions {
    pub fn infos(&self) -> Vec<&'static OpInfo> {
        self.ops.iter().map(|op| op.info).collect()
    }

    /// The ops, with all that it takes to recognise their assembly.
    pub fn registry(&self) -> Registry {
        Registry::new(&self.ops.iter().chain(&self.notation).map(|item| item.info).collect::<Vec<_>>())
    }

    /// Finds an op by its name, its MLIR name or its Rust name.
    pub fn find(&self, name: &str) -> Option<&OpDef> {
        let bare = name.strip_prefix("nvvm.").unwrap_or(name);
        self.ops.iter().find(|op| op.info.name == bare).or_else(|| self.ops.iter().find(|op| op.info.rust_name == name))
    }

    /// An enum's declaration, unless it is a built-in one that an own enum of the same name hides.
    pub fn enumeration(&self, info: &EnumInfo) -> Option<&EnumDef> {
        self.enums.iter().find(|declared| std::ptr::eq(declared.info, info))
    }

    /// The name of an op's family: that of its file, as a Rust module name.
    pub fn family(&self, op: &OpDef) -> String {
        crate::names::module_name(self.sources[op.span.file].stem())
    }
}
