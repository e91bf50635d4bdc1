//! Emits the traits that make ops methods of the cursor.
//!
//! A caller may have an op or a method with the name of a built-in op, and two traits of the cursor with one method would
//! not compile. So the built-in ones go on what the cursor dereferences to, where the caller's wins.

use super::{Emitter, Entry, spaced};
use crate::signature::family_trait;

impl Emitter<'_> {
    pub(super) fn family_trait(&self, family: &str, ops: &[&Entry]) -> String {
        let (name, methods) = (family_trait(family), spaced(ops.iter().map(|entry| self.methods(entry))));
        let owner = if self.definitions.owns_platform { "dyn rt::AtCursor<'c, 'a> + '_" } else { "rt::Cursor<'c, 'a>" };
        let declaration = format!(
            "/// Ops of the `{family}` family, as methods of the cursor.\n\
             pub trait {name}<'c: 'a, 'a>: rt::AtCursor<'c, 'a> {{\n{methods}}}\n"
        );
        let implementation = format!("impl<'c: 'a, 'a> {name}<'c, 'a> for {owner} {{}}\n");
        spaced([declaration, implementation].map(|item| self.mlir.gate(&item)))
    }
}
