//! Which names are taken, and what a name means in each file.
//!
//! The built-in files gain names with every release. So that a user's file keeps its meaning, its own names hide
//! theirs, and they never see its names.

use super::Checker;
use crate::{diagnostic::Diagnostic, names, source::Span};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// Type names that the generated code defines or imports for itself.
#[rustfmt::skip]
const RESERVED_TYPES: &[&str] = &[
    "ALL", "OPS", "TARGETS", "Builder", "Convergent", "Cursor", "EffectSet", "Effects", "Error", "ErrorKind",
    "Finding", "Fragment", "GpuModule", "Lower", "Mergeable", "Op", "OpInfo", "OpKind", "Operand", "Option",
    "Pending", "PtxVersion", "Pure", "Query", "Registry", "Removable", "Resource", "Result", "Target", "Typed",
    "Value", "Vec", "View", "Volatile",
];
/// The cursor's own methods, which would hide an op's.
#[rustfmt::skip]
const RESERVED_METHODS: &[&str] = &[
    "address_of", "at", "at_ref", "block", "builder", "call", "cast_space", "clone", "constant", "cursor", "descriptor",
    "location", "pack", "unpack",
];

/// Whose file declares a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The definitions that are being checked.
    Own,
    /// A built-in file that they include.
    Imported,
}

/// Each name that is taken, by owner and namespace, and where.
pub type Names = FxHashMap<(Owner, &'static str, String), Span>;

impl Checker<'_> {
    pub(super) fn owner(&self, span: Span) -> Owner {
        if self.sources[span.file].imported { Owner::Imported } else { Owner::Own }
    }

    /// Looks among the owners whose names can be used at `span`, the nearest first.
    pub(super) fn visible<T>(&self, span: Span, find: impl Fn(Owner) -> Option<T>) -> Option<T> {
        find(self.owner(span)).or_else(|| find(Owner::Imported))
    }

    /// Where a name that is used at `span` is declared.
    pub(super) fn declaration(&self, namespace: &'static str, name: &str, span: Span) -> Option<Span> {
        self.visible(span, |owner| {
            let key = (owner, namespace, name.into());
            self.taken_before.and_then(|before| before.get(&key)).or_else(|| self.taken.get(&key)).copied()
        })
    }

    /// Whether the name declared at `span` is a built-in one that the definitions declare too.
    pub(super) fn is_hidden(&self, namespace: &'static str, name: &str, span: Span) -> bool {
        self.owner(span) == Owner::Imported && self.taken.contains_key(&(Owner::Own, namespace, name.into()))
    }

    /// Takes a name in a namespace, or reports who has it.
    pub(super) fn claim(&mut self, namespace: &'static str, name: &str, span: Span) -> bool {
        let reserved = match namespace {
            "Rust type" => RESERVED_TYPES.contains(&name),
            "Rust name" => RESERVED_METHODS.contains(&name),
            _ => false,
        };
        if reserved {
            self.error(
                Diagnostic::new(format!("the {namespace} `{name}` is taken by nvvm-ops itself"), span)
                    .help("choose another"),
            );
            return false;
        }
        let first = match self.taken.entry((self.owner(span), namespace, name.to_string())) {
            Entry::Occupied(first) => *first.get(),
            Entry::Vacant(free) => {
                free.insert(span);
                return true;
            }
        };
        let diagnostic = Diagnostic::new(format!("the {namespace} `{name}` is declared twice"), span);
        self.error(if first == span {
            diagnostic.help("put the loop's variable in the name")
        } else {
            diagnostic.related(first, "first declared here").help("rename one of them")
        });
        false
    }

    pub(super) fn claim_op_names(&mut self, name: &str, rust_name: &str, span: Span) {
        if self.claim("op", name, span) && self.owner(span) == Owner::Own && self.claim("Rust name", rust_name, span) {
            let marker = names::camel_case(rust_name);
            let suffixes = ["", "Builder", "Results", "Fragments"];
            let _ = suffixes.iter().all(|suffix| self.claim("Rust type", &[&marker, *suffix].concat(), span));
        }
    }

    /// Each family's ops are the methods of a trait that is named after their file.
    pub(super) fn claim_family_traits(&mut self) {
        let mut files: Vec<Span> =
            self.ops.iter().map(|op| op.span).filter(|span| self.owner(*span) == Owner::Own).collect();
        files.dedup_by_key(|span| span.file);
        let mut families: FxHashMap<String, String> = FxHashMap::default();
        for span in files {
            let family = names::module_name(self.sources[span.file].stem());
            let name = format!("{}Ops", names::camel_case(&family));
            let by_file = (*families.entry(name.clone()).or_insert_with(|| family.clone()) != family).then_some(span);
            if let Some(span) = self.taken.get(&(Owner::Own, "Rust type", name.clone())).copied().or(by_file) {
                let message = format!("the Rust type `{name}` is also the trait of the `{family}` family");
                self.error(Diagnostic::new(message, span).help("rename this, or the file"));
            }
        }
    }
}
