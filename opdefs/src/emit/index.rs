//! Lays the bindings out as modules, and emits what lists every op.

use super::{
    Emitter, Items, Module,
    builder::{results, type_name},
    doc, ident,
    table::static_name,
};
use crate::{EnumDef, OpDef, names};
use nvvm_model::{
    EffectSet, Resource,
    op::{Field, Role},
};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeMap;

/// The items of one `.ops` file.
#[derive(Default)]
struct Family<'a> {
    enums: Vec<&'a EnumDef>,
    ops: Vec<&'a OpDef>,
}

fn module<'a>(name: &str, doc: &str, needs_mlir: bool, items: impl Fn() -> TokenStream + Sync + 'a) -> Module<'a> {
    Module {
        name: name.into(),
        doc: doc.into(),
        needs_mlir,
        items: Box::new(items),
        tables: None,
        children: Vec::new(),
    }
}

fn trait_name(family: &str) -> Ident {
    ident(&format!("{}Ops", names::camel_case(family)))
}

impl<'a> Emitter<'a> {
    fn families(&self) -> BTreeMap<String, Family<'a>> {
        let mut families: BTreeMap<String, Family> = BTreeMap::new();
        for declared in self.own_enums() {
            families
                .entry(names::module_name(self.definitions.sources[declared.file].stem()))
                .or_default()
                .enums
                .push(declared);
        }
        for op in &self.definitions.ops {
            families.entry(self.definitions.family(op)).or_default().ops.push(op);
        }
        families
    }

    fn family(&self, name: &str, family: &Family) -> TokenStream {
        let enums = family.enums.iter().map(|declared| self.enumeration(declared));
        let mut items = quote!(use super::*; #(#enums)*);
        if !family.ops.is_empty() {
            let methods = family.ops.iter().map(|op| self.methods(op));
            let (summary, ops) =
                (doc(&format!("The ops of the `{name}` family, as methods of the cursor.")), trait_name(name));
            items.extend(
                self.mlir.gate(quote!(#summary pub trait #ops<'c: 'a, 'a>: rt::AtCursor<'c, 'a> { #(#methods)* })),
            );
            items.extend(self.mlir.gate(quote!(impl<'c: 'a, 'a> #ops<'c, 'a> for rt::Cursor<'c, 'a> {})));
            items.extend(family.ops.iter().flat_map(|op| [self.marker(op), self.builder(op)]));
        }
        items
    }

    fn op_kinds(&self) -> TokenStream {
        let ops = &self.definitions.ops;
        let names: Vec<Ident> = ops.iter().map(|op| type_name(op, "")).collect();
        let docs = ops.iter().map(|op| doc(&format!("`{}`", op.info.name)));
        let texts = ops.iter().map(|op| op.info.name);
        let tables = ops
            .iter()
            .map(|op| (ident(&self.definitions.family(op)), static_name(op)))
            .map(|(family, table)| quote!(&families::#family::tables::#table));
        quote! {
            use super::*;

            /// The description of each op, in the order of `OpKind::ALL`.
            pub static OPS: &[&rt::OpInfo] = &[#(#tables),*];

            /// Which op.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub enum OpKind { #(#docs #names,)* }

            impl OpKind {
                /// Every op.
                pub const ALL: &'static [Self] = &[#(Self::#names),*];

                /// The op of this name in the definitions.
                pub fn from_name(name: &str) -> Option<Self> {
                    match name { #(#texts => Some(Self::#names),)* _ => None }
                }

                /// The op that `info` describes, if it is one of these.
                pub fn of(info: &rt::OpInfo) -> Option<Self> {
                    Self::from_name(info.name()).filter(|kind| kind.info() == info)
                }

                /// Its description.
                pub fn info(self) -> &'static rt::OpInfo {
                    OPS[self as usize]
                }
            }
        }
    }

    /// What the derives need to know, so that they need not parse the definitions: a line for each op.
    fn signatures(&self) -> String {
        let word = |field: &Field| {
            let kind = match field.role {
                Role::Result | Role::Tied(_) => return "_".to_string(),
                Role::Enum(info) => format!("{}{}", if self.is_own(info) { "" } else { "::" }, info.name),
                Role::Operand => if field.is_variadic() { "values" } else { "value" }.into(),
                other => format!("{other:?}").to_ascii_lowercase(),
            };
            format!("{}{}={kind}", field.name, if field.is_required() { "" } else { "?" })
        };
        let lines = self.definitions.ops.iter().flat_map(|op| {
            let fields: String = op.info.fields.iter().map(|field| format!(" {}", word(field))).collect();
            let marker = type_name(op, "");
            op.aliases
                .iter()
                .map(String::as_str)
                .chain([op.info.rust_name])
                .map(move |name| format!("{name} {marker}{fields};"))
        });
        lines.collect()
    }

    /// The names that users see, each with one path however the families are split.
    fn exports(&self, families: &BTreeMap<String, Family>) -> TokenStream {
        let (mut enums, mut ops, mut traits) = (Vec::new(), Vec::new(), Vec::new());
        for (name, family) in families {
            let module = ident(name);
            let own = family.enums.iter().map(|declared| ident(declared.info.name));
            enums.extend(
                (!family.enums.is_empty()).then(|| quote!(pub use self::bindings::families::#module::{#(#own),*};)),
            );
            if family.ops.is_empty() {
                continue;
            }
            let markers = family.ops.iter().flat_map(|op| {
                let fragments = (!op.fragments.is_empty()).then(|| type_name(op, "Fragments"));
                [type_name(op, "")]
                    .into_iter()
                    .chain(fragments)
                    .chain(op.aliases.iter().map(|alias| ident(&names::camel_case(alias))))
            });
            let builders = family.ops.iter().flat_map(|op| {
                [type_name(op, "Builder")].into_iter().chain((results(op).len() > 1).then(|| type_name(op, "Results")))
            });
            let deprecated = family.ops.iter().any(|op| !op.aliases.is_empty()).then(|| quote!(#[allow(deprecated)]));
            ops.push(quote!(#deprecated pub use super::bindings::families::#module::{#(#markers),*};));
            ops.push(self.mlir.gate(quote!(pub use super::bindings::families::#module::{#(#builders),*};)));
            let methods = trait_name(name);
            ops.push(self.mlir.gate(quote!(pub use super::bindings::families::#module::#methods;)));
            // Nameless, so that two preludes with a family of one name do not hide each other.
            traits.push(self.mlir.gate(quote!(pub use super::ops::#methods as _;)));
        }
        let view = self.mlir.gate(quote!(
            pub use self::bindings::view::View;
        ));
        let build = self.mlir.gate(quote!(
            #[doc(no_inline)]
            pub use ::nvvm_ops::{Build, Lower};
        ));
        let unused = (!self.is_base).then(|| quote!(#[allow(unused_imports)]));
        let roots = enums
            .into_iter()
            .chain([
                quote!(
                    pub use self::bindings::kinds::{OPS, OpKind};
                ),
                view,
                if self.is_base || !self.has_notation() {
                    quote!()
                } else {
                    quote!(
                        pub use self::bindings::notation::NOTATION;
                    )
                },
            ])
            .filter(|item| !item.is_empty());
        quote! {
            #(#unused #roots)*

            /// Each op's marker type, builder and results, and each family's trait of cursor methods.
            #unused
            pub mod ops { #(#ops)* }

            /// The traits that give the cursor its ops, and the others whose methods users call.
            #unused
            pub mod prelude {
                #[doc(no_inline)]
                pub use ::nvvm_ops::{Effects, Enum, Op};
                #build
                #(#traits)*
            }
        }
    }

    /// The macro through which a derive learns the signatures, and what only `nvvm-ops` has.
    fn glue(&self) -> TokenStream {
        let signatures = self.signatures();
        if !self.is_base {
            return quote! {
                #[allow(unused_macros)]
                macro_rules! __signatures {
                    ([$($known:tt)*] $($rest:tt)*) => { ::nvvm_ops::__signatures! { [$($known)* #signatures] $($rest)* } };
                }
                #[allow(unused_imports)]
                pub(crate) use __signatures;
            };
        }
        let flags = EffectSet::NAMED.map(|(name, _)| name).join(" ");
        let resources = Resource::NAMED.map(|(name, resource)| format!("{name}={resource:?}")).join(" ");
        let lower = self.mlir.gate(quote!(
            pub use nvvm_macros::Lower;
        ));
        quote! {
            extern crate self as nvvm_ops;

            pub use nvvm_macros::{Effects, opdefs};
            #lower
            #[doc(inline)]
            pub use nvvm_runtime::api::*;

            /// Every built-in op, for the passes, the reader and `GpuModule`.
            pub fn registry() -> Registry {
                static ALL: ::std::sync::OnceLock<Registry> = ::std::sync::OnceLock::new();
                ALL.get_or_init(|| Registry::new(OPS).with(bindings::notation::NOTATION)).clone()
            }

            #[doc(hidden)]
            pub mod __private {
                pub use super::bindings::platform::TARGETS;
                pub use nvvm_macros::derive_with_signatures;
                pub use nvvm_runtime::generated::*;
            }

            #[doc(hidden)]
            #[macro_export]
            macro_rules! __signatures {
                ([$($known:tt)*] $($rest:tt)*) => { $crate::__private::derive_with_signatures! { [$($known)* #signatures] #flags #resources $($rest)* } };
            }
        }
    }

    /// The names that every module of the bindings uses.
    fn shared(&self) -> TokenStream {
        let enums = self.own_enums().map(|declared| ident(declared.info.name));
        let targets = if self.definitions.owns_platform { quote!(platform) } else { quote!(::nvvm_ops::__private) };
        quote! {
            use super::{#(#enums),*};
            use ::nvvm_ops::__private as rt;
            use self::kinds::OpKind;
            use #targets::TARGETS;
        }
    }

    fn family_module(self, name: String, family: Family<'a>) -> Module<'a> {
        let ops = family.ops.clone();
        let tables = move || {
            let tables = ops.iter().map(|op| self.op_table(op));
            quote!(use ::nvvm_ops::__private::table::*; #(#tables)*)
        };
        let tables = (!family.ops.is_empty()).then(|| Box::new(tables) as Items);
        Module {
            tables,
            ..module(&name.clone(), &format!("The `{name}` family."), false, move || self.family(&name, &family))
        }
    }

    fn has_notation(&self) -> bool {
        self.is_base || !self.definitions.notation.is_empty()
    }

    fn notation(self) -> Module<'a> {
        let items = &self.definitions.notation;
        let tables = move || {
            let tables = items.iter().map(|item| self.op_table(item));
            quote!(use ::nvvm_ops::__private::table::*; #(#tables)*)
        };
        let list = move || {
            let names = items.iter().map(static_name);
            quote! {
                use super::*;

                /// The instructions and synonyms. A registry takes them as it does ops.
                pub static NOTATION: &[&rt::OpInfo] = &[#(&tables::#names),*];
            }
        };
        Module {
            tables: Some(Box::new(tables)),
            ..module("notation", "What serves only to read assembly.", false, list)
        }
    }

    pub(super) fn root(self) -> Module<'a> {
        let families = self.families().into_iter().map(|(name, family)| self.family_module(name, family)).collect();
        let mut children = vec![
            module("either", "The kinds of operands that take one of several types.", true, move || self.unions()),
            Module {
                children: families,
                ..module("families", "One module for each file of definitions.", false, || {
                    quote!(
                        use super::*;
                    )
                })
            },
            module("kinds", "The list of ops.", false, move || self.op_kinds()),
            module("view", "The typed view of an operation.", true, move || self.view()),
        ];
        children.extend(
            self.definitions.owns_platform.then(|| module("platform", "The targets.", false, move || self.platform())),
        );
        children.extend(self.has_notation().then(|| self.notation()));
        let bindings = Module {
            children,
            ..module("bindings", "The bindings, which the parent module exports.", false, move || self.shared())
        };
        Module {
            children: vec![bindings],
            ..module("", "", false, move || TokenStream::from_iter([self.exports(&self.families()), self.glue()]))
        }
    }
}
