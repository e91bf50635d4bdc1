//! Writes what follows from checked definitions. `opdefs!` and `nvvm-opgen generate` share every token.

mod budget;
mod builder;
mod enums;
mod index;
pub mod reference;
mod table;
pub mod tests;
mod types;
mod view;

use crate::{Definitions, describe, names};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

/// What becomes of the items that need melior.
#[derive(Clone, Copy, PartialEq)]
pub enum Mlir {
    /// They follow the generated crate's own `mlir` feature.
    Feature,
    Always,
    Never,
}

/// One module of bindings, with the modules inside it.
pub struct Module<'a> {
    pub name: String,
    pub doc: String,
    pub needs_mlir: bool,
    /// Made on demand, since tokens cannot pass between the threads that print modules.
    items: Items<'a>,
    /// The contents of its `tables` module, which is data, and so is laid out more tightly than code.
    pub tables: Option<Items<'a>>,
    pub children: Vec<Module<'a>>,
}

pub type Items<'a> = Box<dyn Fn() -> TokenStream + Sync + 'a>;

#[derive(Clone, Copy)]
struct Emitter<'a> {
    definitions: &'a Definitions,
    mlir: Mlir,
    /// Whether this is `nvvm-ops` itself, and not an addition to it.
    is_base: bool,
}

/// The bindings, as a tree of modules. `is_base` adds what only `nvvm-ops` itself has.
pub fn bindings(definitions: &Definitions, mlir: Mlir, is_base: bool) -> Module<'_> {
    Emitter { definitions, mlir, is_base }.root()
}

impl Module<'_> {
    /// The module's items, with `body` giving what follows each child's name: `;`, or its items in braces.
    pub fn tokens(&self, mlir: Mlir, body: &mut dyn FnMut(&Module) -> TokenStream) -> TokenStream {
        // The one child of the root is private, and these lints are about style that it does not choose.
        let head = match self.name.as_str() {
            "" => quote! {
                #[allow(dead_code, unused_imports, non_camel_case_types, clippy::enum_variant_names, clippy::needless_lifetimes)]
                #[allow(clippy::should_implement_trait, clippy::too_many_arguments, clippy::wrong_self_convention)]
            },
            _ => quote!(pub),
        };
        let children = self.children.iter().map(|child| {
            let (name, body) = (ident(&child.name), body(child));
            let declaration = quote!(#head mod #name #body);
            if child.needs_mlir { mlir.gate(declaration) } else { declaration }
        });
        let items = (self.items)();
        quote!(#(#children)* #items)
    }

    /// The whole tree as one stream.
    pub fn inline(&self, mlir: Mlir) -> TokenStream {
        let code = self.tokens(mlir, &mut |child| {
            let (doc, items) = (inner_doc(&child.doc), child.inline(mlir));
            quote!({ #doc #items })
        });
        let tables = self.tables.as_ref().map(|tables| tables()).map(|tables| quote!(pub mod tables { #tables }));
        quote!(#code #tables)
    }
}

impl Mlir {
    /// One item that needs melior.
    fn gate(self, item: TokenStream) -> TokenStream {
        match self {
            Self::Feature => quote!(#[cfg(feature = "mlir")] #item),
            Self::Always => item,
            Self::Never => TokenStream::new(),
        }
    }
}

/// A checked name as an identifier.
fn ident(name: &str) -> Ident {
    match names::rust_spelling(name).as_str() {
        raw if raw.starts_with("r#") => Ident::new_raw(&raw[2..], Span::call_site()),
        plain => Ident::new(plain, Span::call_site()),
    }
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn doc_lines(markdown: &str) -> impl Iterator<Item = String> {
    markdown.lines().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") })
}

/// Doc attributes for text that is already safe Markdown.
fn doc(markdown: &str) -> TokenStream {
    let lines = doc_lines(markdown);
    quote!(#(#[doc = #lines])*)
}

pub fn inner_doc(markdown: &str) -> TokenStream {
    let lines = doc_lines(markdown);
    quote!(#(#![doc = #lines])*)
}

/// Doc attributes for a definition's prose, or with none, for `fallback`.
fn prose(text: &str, fallback: &str) -> TokenStream {
    doc(&describe::markdown(if text.trim().is_empty() { fallback } else { text }))
}
