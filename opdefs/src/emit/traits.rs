//! Emits the traits that make ops methods of the cursor.
//!
//! A caller may have an op or a method of the same name as one that `nvvm-ops` gains later. Two traits of the cursor
//! with one method would not compile. So the later ones go on what the cursor dereferences to, where the caller's wins.

use super::{Emitter, Entry, spaced};
use crate::signature::family_trait;
use std::{collections::HashSet, sync::LazyLock};

/// The methods of the first release, whose traits the cursor itself implements. This list never changes.
static FIRST_RELEASE: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("first_release.txt").split_whitespace().collect());

impl Emitter<'_> {
    fn gives_way(&self, entry: &Entry) -> bool {
        self.definitions.owns_platform && !FIRST_RELEASE.contains(entry.signature.method)
    }

    /// The trait that holds an op's method.
    pub(super) fn trait_of(&self, entry: &Entry) -> String {
        let family = family_trait(&entry.signature.family);
        let mut relatives = self.entries.iter().filter(|other| other.signature.family == entry.signature.family);
        if self.gives_way(entry) && relatives.any(|other| !self.gives_way(other)) {
            format!("More{family}")
        } else {
            family
        }
    }

    /// A family's ops, in one trait or two.
    fn by_trait<'e>(&self, ops: &[&'e Entry<'e>]) -> impl Iterator<Item = Vec<&'e Entry<'e>>> {
        let (later, first): (Vec<_>, Vec<_>) = ops.iter().partition(|entry| self.gives_way(entry));
        [first, later].into_iter().filter(|ops| !ops.is_empty())
    }

    pub(super) fn trait_names(&self, ops: &[&Entry]) -> Vec<String> {
        self.by_trait(ops).map(|ops| self.trait_of(ops[0])).collect()
    }

    pub(super) fn traits(&self, family: &str, ops: &[&Entry]) -> String {
        spaced(self.by_trait(ops).flat_map(|ops| {
            let (name, methods) = (self.trait_of(ops[0]), spaced(ops.iter().map(|entry| self.methods(entry))));
            let owner = if self.gives_way(ops[0]) { "dyn rt::AtCursor<'c, 'a> + '_" } else { "rt::Cursor<'c, 'a>" };
            let declaration = format!(
                "/// Ops of the `{family}` family, as methods of the cursor.\n\
                 pub trait {name}<'c: 'a, 'a>: rt::AtCursor<'c, 'a> {{\n{methods}}}\n"
            );
            [declaration, format!("impl<'c: 'a, 'a> {name}<'c, 'a> for {owner} {{}}\n")]
                .map(|item| self.mlir.gate(&item))
        }))
    }
}
