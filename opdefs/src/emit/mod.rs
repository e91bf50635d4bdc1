//! Writes what follows from checked definitions. `opdefs!` and `nvvm-opgen generate` share all of the code.

mod budget;
mod builder;
mod derives;
mod does;
mod either;
mod enums;
mod index;
mod marker;
pub mod reference;
mod table;
pub mod tests;
mod traits;
mod view;
mod waits;

use crate::{
    Definitions, OpDef, code,
    describe::{Description, markdown},
    signature::Signature,
};
use nvvm_model::{op::Variant, support::parallel};
use proc_macro2::TokenStream;

/// How generated code names the runtime.
const RT: &str = "rt::";

/// What becomes of the items that need melior.
#[derive(Clone, Copy, PartialEq)]
pub enum Mlir {
    /// They follow the generated crate's own `mlir` feature.
    Feature,
    Always,
    Never,
}

/// An op, with what several emitters need of it.
pub struct Entry<'a> {
    op: &'a OpDef,
    signature: Signature,
    description: Description,
    /// Its documentation, less the example.
    markdown: String,
}

/// An entry for each op, in order.
pub fn entries(definitions: &Definitions) -> Vec<Entry<'_>> {
    parallel(&definitions.ops.iter().collect::<Vec<_>>(), |&op| {
        let description = Description::new(op, &Variant::unknown(op.info));
        Entry {
            op,
            signature: Signature::of(definitions, op),
            markdown: description.markdown(definitions, op),
            description,
        }
    })
}

/// One module of bindings, with the modules inside it.
pub struct Module {
    pub name: String,
    pub doc: String,
    needs_mlir: bool,
    items: String,
    pub children: Vec<Module>,
}

#[derive(Clone, Copy)]
struct Emitter<'a> {
    definitions: &'a Definitions,
    entries: &'a [Entry<'a>],
    mlir: Mlir,
    /// Whether this is `nvvm-ops` itself, and not an addition to it.
    is_base: bool,
}

/// The bindings, as a tree of modules. `is_base` adds what only `nvvm-ops` itself has.
pub fn bindings(definitions: &Definitions, mlir: Mlir, is_base: bool) -> Module {
    bindings_of(definitions, &entries(definitions), mlir, is_base)
}

/// Like [`bindings`], for a caller that has the entries already.
pub fn bindings_of(definitions: &Definitions, entries: &[Entry], mlir: Mlir, is_base: bool) -> Module {
    Emitter { definitions, entries, mlir, is_base }.root()
}

impl Module {
    fn new(name: &str, doc: &str, items: String) -> Self {
        Self { name: name.into(), doc: doc.into(), needs_mlir: false, items, children: Vec::new() }
    }

    /// The module's file, which leaves each child to a file of its own.
    pub fn file(&self, mlir: Mlir) -> String {
        self.text(mlir, &|_| ";".into())
    }

    /// The whole tree as one stream.
    pub fn inline(&self, mlir: Mlir) -> TokenStream {
        self.whole(mlir).parse().expect("names are checked, and text is written only as strings and comments")
    }

    fn whole(&self, mlir: Mlir) -> String {
        self.text(mlir, &|child| format!(" {{\n{}}}", child.whole(mlir)))
    }

    /// `body` gives what follows each child's name.
    fn text(&self, mlir: Mlir, body: &dyn Fn(&Self) -> String) -> String {
        // The one child of the root is private, and these lints are about style that it does not choose.
        let head = match self.name.as_str() {
            "" => {
                "#[allow(dead_code, unused_imports, non_camel_case_types, clippy::enum_variant_names)]\n\
                 #[allow(clippy::needless_lifetimes, clippy::should_implement_trait, clippy::too_many_arguments)]\n\
                 #[allow(clippy::type_complexity, clippy::wrong_self_convention)]\n\
                 #[warn(unnameable_types)]\n"
            }
            _ => "pub ",
        };
        let children = self.children.iter().map(|child| {
            let declaration = format!("{head}mod {}{}\n", child.name, body(child));
            if child.needs_mlir { mlir.gate(&declaration) } else { declaration }
        });
        spaced([code::comment("//!", &self.doc, 0), children.collect(), self.items.clone()])
    }
}

impl Mlir {
    /// One item that needs melior.
    fn gate(self, item: &str) -> String {
        let indent = &item[..item.len() - item.trim_start().len()];
        match self {
            Self::Feature => format!("{indent}#[cfg(feature = \"mlir\")]\n{item}"),
            Self::Always => item.into(),
            Self::Never => String::new(),
        }
    }
}

/// Items that each end with a newline, with a blank line between them.
fn spaced(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().filter(|item| !item.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A doc comment for a definition's prose, or with none, for `fallback`.
fn prose(text: &str, fallback: &str, depth: usize) -> String {
    code::doc(&markdown::prose(if text.trim().is_empty() { fallback } else { text }), depth)
}
