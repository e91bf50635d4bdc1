//! Emits an op's marker type, its builder, and its method on the cursor.

use super::{
    Emitter, doc, ident, number, prose,
    table::static_name,
    types::{operand_kind, value_type},
};
use crate::{OpDef, describe, names};
use nvvm_model::op::{Expr, Role};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// One of an op's types: its marker, or with a suffix, another.
pub(super) fn type_name(op: &OpDef, suffix: &str) -> Ident {
    ident(&format!("{}{suffix}", names::camel_case(op.info.rust_name)))
}

pub(super) fn results(op: &OpDef) -> Vec<usize> {
    (0..op.info.fields.len()).filter(|index| op.info.fields[*index].is_result()).collect()
}

/// A parameter, and the statement that hands it to `call`.
struct Parameter {
    declaration: TokenStream,
    statement: TokenStream,
}

impl Emitter<'_> {
    fn parameter(&self, op: &OpDef, index: usize, call: &TokenStream) -> Parameter {
        let field = &op.info.fields[index];
        let (name, at) = (ident(field.name), number(index));
        let (ty, statement) = match field.role {
            Role::Operand => {
                let kind = operand_kind(op.info, index);
                let one = quote!(impl rt::Operand<'c, 'a, #kind>);
                match field.is_variadic() {
                    true => (quote!(&[#one]), quote!(#call.operand(#at, #name);)),
                    false => (one, quote!(#call.operand(#at, &[#name]);)),
                }
            }
            Role::Types => (quote!(&[rt::Type<'c>]), quote!(#call.types(#at, #name);)),
            Role::Int => (quote!(impl rt::Into<i64>), quote!(#call.attribute(#at, rt::value(#name.into()));)),
            Role::Text => (quote!(&str), quote!(#call.attribute(#at, rt::value(#name));)),
            role => (self.attribute_type(role), quote!(#call.attribute(#at, rt::value(#name));)),
        };
        Parameter { declaration: quote!(#name: #ty), statement }
    }

    fn field_doc(&self, op: &OpDef, index: usize) -> TokenStream {
        let takes = describe::field(op.info, &op.info.fields[index]);
        prose(format!("{}\n\n`{takes}`", describe::field_doc(self.definitions, op, index)).trim_start(), "")
    }

    /// The marker type and its interfaces, which need no MLIR.
    pub(super) fn marker(&self, op: &OpDef) -> TokenStream {
        let (marker, table, effects) = (type_name(op, ""), static_name(op), op.info.effects());
        let summary = prose(&op.doc, op.info.name);
        let interfaces = [
            ("Pure", effects.is_pure()),
            ("Mergeable", effects.is_mergeable()),
            ("Removable", effects.is_removable()),
            ("Convergent", effects.is_convergent()),
            ("Volatile", effects.is_volatile()),
        ];
        let interfaces = interfaces.iter().filter(|(_, holds)| *holds).map(|(name, _)| ident(name));
        let aliases = op.aliases.iter().map(|alias| {
            let (alias, note) = (ident(&names::camel_case(alias)), format!("renamed to `{marker}`"));
            quote!(#[doc = " A former name."] #[deprecated(note = #note)] pub type #alias = #marker;)
        });
        let fragments = (!op.fragments.is_empty()).then(|| self.fragments(op));
        quote! {
            #summary
            #[derive(Debug)]
            pub enum #marker {}

            impl rt::Op for #marker {
                fn info() -> &'static rt::OpInfo {
                    &tables::#table
                }
            }
            #(#[diagnostic::do_not_recommend] impl rt::#interfaces for #marker {})*
            #(#aliases)*
            #fragments
        }
    }

    fn fragments(&self, op: &OpDef) -> TokenStream {
        let info = op.info;
        let mut deciding = vec![false; info.fields.len()];
        let mut open = op.fragments.clone();
        while let Some(index) = open.pop() {
            for expr in
                [info.fields[index].ty, info.fields[index].count].iter().filter(|_| !info.fields[index].is_attribute())
            {
                expr.each_field(info, &mut |other| {
                    open.extend((!std::mem::replace(&mut deciding[other], true)).then_some(other))
                });
            }
        }
        let attributes = (0..info.fields.len()).filter(|index| {
            deciding[*index] && matches!(info.fields[*index].role, Role::Enum(_) | Role::Int | Role::Flag)
        });
        let (parameters, settings): (Vec<TokenStream>, Vec<TokenStream>) = attributes
            .map(|index| {
                let field = &info.fields[index];
                let (name, at, ty) = (ident(field.name), number(index), self.attribute_type(field.role));
                let always = field.role == Role::Flag || (!field.optional && field.when == Expr::Bool(true));
                let given = if always { quote!(#ty) } else { quote!(Option<#ty>) };
                (quote!(#name: #given), quote!(.set(#at, rt::given::<#ty, _>(&#name))))
            })
            .unzip();
        let (marker, table, fragments) = (type_name(op, ""), static_name(op), type_name(op, "Fragments"));
        let names: Vec<Ident> = op.fragments.iter().map(|index| ident(info.fields[*index].name)).collect();
        let docs =
            op.fragments.iter().map(|index| prose(&op.field_docs[*index], &format!("`{}`", info.fields[*index].name)));
        let (indices, summary) = (
            op.fragments.iter().copied().map(number),
            doc(&format!("The registers that each thread gives `{}`, and gets.", info.rust_name)),
        );
        quote! {
            #summary
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[non_exhaustive]
            pub struct #fragments { #(#docs pub #names: rt::Fragment,)* }

            impl #marker {
                /// How many registers of which type each part takes with these attributes.
                pub fn fragments(#(#parameters),*) -> rt::Result<#fragments> {
                    let [#(#names),*] = tables::#table.query() #(#settings)* .fragments([#(#indices),*])?;
                    Ok(#fragments { #(#names),* })
                }
            }
        }
    }

    /// The builder, and the struct of its results if it has several.
    pub(super) fn builder(&self, op: &OpDef) -> TokenStream {
        let info = op.info;
        let (marker, builder, several) = (type_name(op, ""), type_name(op, "Builder"), type_name(op, "Results"));
        let result_type =
            |index: &usize| value_type(info, &info.fields[*index], info.fields[*index].when != Expr::Bool(true));
        let (mut results_struct, results) = (TokenStream::new(), results(op));
        let (output, body) = match results[..] {
            [] => (quote!(()), quote!(self.0.build(|_| Ok(())))),
            [only] => {
                let at = number(only);
                (result_type(&only), quote!(self.0.build(|built| built.get(#at))))
            }
            _ => {
                let names: Vec<Ident> = results.iter().map(|index| ident(info.fields[*index].name)).collect();
                let (types, docs) =
                    (results.iter().map(result_type), results.iter().map(|index| self.field_doc(op, *index)));
                let (at, summary) =
                    (results.iter().copied().map(number), doc(&format!("What `{}` gives.", info.rust_name)));
                results_struct = self.mlir.gate(quote! {
                    #summary
                    #[derive(Clone, Debug)]
                    #[non_exhaustive]
                    pub struct #several<'c, 'a> { #(#docs pub #names: #types,)* }
                });
                (quote!(#several<'c, 'a>), quote!(self.0.build(|built| Ok(#several { #(#names: built.get(#at)?),* }))))
            }
        };
        let setters: Vec<TokenStream> = (0..info.fields.len())
            .filter(|index| describe::place(&info.fields[*index]) == "method")
            .map(|index| {
                let Parameter { declaration, statement } = self.parameter(op, index, &quote!(self.0));
                let (name, doc) = (ident(info.fields[index].name), self.field_doc(op, index));
                quote!(#doc #[inline] pub fn #name(mut self, #declaration) -> Self { #statement self })
            })
            .collect();
        let summary = doc(&format!("Builds `{}`, as the cursor's `{}` documents.", info.name, info.rust_name));
        let items = [
            Some(quote! {
                #summary
                #[must_use = "nothing is built until `build()` is called"]
                pub struct #builder<'b, 'c, 'a>(rt::Call<'b, 'c, 'a>);
            }),
            (!setters.is_empty()).then(|| quote!(impl<'c, 'a> #builder<'_, 'c, 'a> { #(#setters)* })),
            Some(quote! {
                impl<'c, 'a> rt::Build for #builder<'_, 'c, 'a> {
                    type Op = #marker;
                    type Output = #output;

                    #[inline] fn build(mut self) -> rt::Result<Self::Output> { #body }
                }
            }),
        ];
        let items = items.into_iter().flatten().map(|item| self.mlir.gate(item));
        quote!(#(#items)* #results_struct)
    }

    /// The op's method in its family's trait, and one for each former name.
    pub(super) fn methods(&self, op: &OpDef) -> TokenStream {
        let info = op.info;
        let (name, builder, table) = (ident(info.rust_name), type_name(op, "Builder"), static_name(op));
        let arguments = describe::arguments(info);
        let parameters: Vec<Parameter> =
            arguments.iter().map(|index| self.parameter(op, *index, &quote!(__call))).collect();
        let declarations: Vec<&TokenStream> = parameters.iter().map(|parameter| &parameter.declaration).collect();
        let statements = parameters.iter().map(|parameter| &parameter.statement);
        let start = quote!(rt::Call::new(self.cursor(), &tables::#table));
        let body = if parameters.is_empty() {
            quote!(#builder(#start))
        } else {
            quote!(let mut __call = #start; #(#statements)* #builder(__call))
        };

        let mut search_terms = vec![info.name.to_string(), format!("nvvm.{}", info.name), describe::ptx_stem(info)];
        search_terms.retain(|term| !term.is_empty() && term != info.rust_name);
        search_terms.sort();
        search_terms.dedup();
        let entry = doc(&describe::entry(self.definitions, op));
        let former = op.aliases.iter().map(|alias| {
            let (alias, note) = (ident(alias), format!("renamed to `{}`", info.rust_name));
            let names = arguments.iter().map(|index| ident(info.fields[*index].name));
            quote! {
                /// A former name.
                #[deprecated(note = #note)]
                fn #alias(&self, #(#declarations),*) -> #builder<'_, 'c, 'a> { self.#name(#(#names),*) }
            }
        });
        quote! {
            #entry
            #[doc(alias(#(#search_terms),*))]
            #[inline]
            fn #name(&self, #(#declarations),*) -> #builder<'_, 'c, 'a> { #body }
            #(#former)*
        }
    }
}
