//! A set of op descriptions.

use crate::{
    assembly::{Listing, Tree},
    error::{Error, ErrorKind, Result},
    op::{Lowerings, OpInfo, Variant},
    recognise::{Given, InlineAssembly, Recognised, Recogniser, Tied},
    target::Platform,
};
use std::sync::{Arc, OnceLock};

/// The ops that a pass knows. Cheap to clone.
#[derive(Clone)]
pub struct Registry {
    ops: Arc<[&'static OpInfo]>,
    /// If ops were added: those, and the registry that it was made as.
    parts: Option<Arc<[Registry; 2]>>,
    /// The instructions and synonyms, which have no builder and serve only to read assembly.
    notation: Arc<[&'static OpInfo]>,
    recogniser: Arc<OnceLock<Recogniser>>,
    lowerings: Arc<OnceLock<Lowerings>>,
}

impl Registry {
    /// A registry of just these ops. `nvvm_ops::registry()` has the built-in ones.
    pub fn new(ops: &[&'static OpInfo]) -> Self {
        let (notation, ops): (Vec<_>, Vec<_>) = ops.iter().copied().partition(|op| op.lowerings.is_empty());
        Self {
            parts: None,
            ops: ops.into(),
            notation: notation.into(),
            recogniser: Arc::default(),
            lowerings: Arc::default(),
        }
    }

    /// This registry with more ops, such as the `OPS` of an `opdefs!`.
    #[must_use]
    pub fn with(&self, ops: &[&'static OpInfo]) -> Self {
        let whole = Self::new(&[&self.ops, &self.notation, ops].concat());
        let original = self.parts().map_or(self, |[_, original]| original).clone();
        let added = &whole.ops[original.ops.len()..];
        Self { parts: (!added.is_empty()).then(|| Arc::new([Self::new(added), original])), ..whole }
    }

    /// The ops that [`with`](Self::with) added, if any, and then the rest.
    #[doc(hidden)]
    pub fn parts(&self) -> Option<&[Self; 2]> {
        self.parts.as_deref()
    }

    /// Every op, in the order given.
    pub fn ops(&self) -> &[&'static OpInfo] {
        &self.ops
    }

    /// Finds an op by its name, its MLIR name or its Rust name. Of two with one name it gives the later,
    /// so a caller's own op hides a built-in one.
    pub fn get(&self, name: &str) -> Option<&'static OpInfo> {
        let bare = name.strip_prefix("nvvm.").unwrap_or(name);
        self.ops
            .iter()
            .rfind(|op| op.name == bare)
            .or_else(|| self.ops.iter().rfind(|op| op.rust_name == name))
            .copied()
    }

    /// Splits assembly into instructions, and looks each one up.
    #[doc(hidden)]
    pub fn recognise(&self, text: &str) -> Vec<Recognised> {
        self.recogniser().recognise(Listing::new(text))
    }

    /// The variant with a `does` that an instruction is, of any op but the one that `besides` names.
    #[doc(hidden)]
    pub fn bind(&self, name: &str, operands: &[Tree<Given>], besides: Option<&str>) -> Option<Tied> {
        self.recogniser().bind(name, operands, besides)
    }

    /// The variant that reads a special register, such as `%tid.x`.
    #[doc(hidden)]
    pub fn special_register(&self, name: &str) -> Option<&Variant> {
        self.recogniser().special_register(name)
    }

    /// Judges inline assembly, whose operands are bound by an LLVM constraint string such as `=r,l,~{memory}`.
    #[doc(hidden)]
    pub fn inline_assembly(&self, text: &str, constraints: &str) -> InlineAssembly {
        InlineAssembly::new(self.recogniser(), text, constraints)
    }

    /// Judges the assembly that a variant's caller wrote, if it takes any.
    #[doc(hidden)]
    pub fn given_assembly(&self, variant: &Variant) -> Option<InlineAssembly> {
        InlineAssembly::of_variant(self.recogniser(), variant)
    }

    #[doc(hidden)]
    pub fn lowerings(&self) -> &Lowerings {
        self.lowerings.get_or_init(|| Lowerings::of(&self.ops))
    }

    fn recogniser(&self) -> &Recogniser {
        let infos = || self.ops.iter().chain(&*self.notation).copied();
        self.recogniser.get_or_init(|| Recogniser::new(infos()))
    }

    #[doc(hidden)]
    pub fn platform(&self) -> Result<&'static Platform> {
        self.ops.first().map(|op| op.platform).ok_or_else(|| {
            Error::new(ErrorKind::Target, "an empty registry knows no target")
                .with_help("start from `nvvm_ops::registry()`")
        })
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Registry({} ops)", self.ops.len())
    }
}
