//! Emits the typed view of an operation.

use super::{Emitter, builder::type_name, doc, ident, number, types::value_type};
use crate::OpDef;
use nvvm_model::op::{Expr, Role};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// Each field that a view holds: its declaration, and how it is filled.
    fn view_fields(&self, op: &OpDef) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let fields = op.info.fields.iter().enumerate().filter_map(|(index, field)| {
            let (name, at) = (ident(field.name), number(index));
            let optional = field.role != Role::Flag && (field.optional || field.when != Expr::Bool(true));
            let getter = ident(match field.role {
                Role::Operand => {
                    let ty = value_type(op.info, field, optional);
                    return Some((quote!(#name: #ty), quote!(#name: found.operand(#at)?)));
                }
                Role::Flag => "flag",
                Role::Int => "int",
                Role::Range => "range",
                Role::Text => "text",
                Role::Enum(_) => "case",
                Role::Effects | Role::Types | Role::Result | Role::Tied(_) => return None,
            });
            let ty = self.attribute_type(field.role);
            Some(match optional {
                true => (quote!(#name: Option<#ty>), quote!(#name: found.#getter(#at))),
                false => (quote!(#name: #ty), quote!(#name: found.#getter(#at)?)),
            })
        });
        fields.unzip()
    }

    pub(super) fn view(&self) -> TokenStream {
        let (mut cases, mut arms) = (Vec::new(), Vec::new());
        for op in &self.definitions.ops {
            let (name, summary) = (type_name(op, ""), doc(&format!("`{}`", op.info.name)));
            let (declarations, values) = self.view_fields(op);
            cases.push(quote!(#summary #[non_exhaustive] #name { #(#declarations),* }));
            arms.push(quote!(OpKind::#name => Self::#name { #(#values),* }));
        }
        let fallback = self.definitions.ops.is_empty().then(|| quote!(#[allow(unreachable_code)]));
        // `read` is large, and `inline` spares compiling it in a program that never calls it.
        quote! {
            use super::*;

            /// An operation's operands and attributes, named as its builder names them. Its results
            /// are the operation's own.
            #[derive(Clone, Debug)]
            #[non_exhaustive]
            #[allow(missing_docs)]
            pub enum View<'c, 'a> {
                #(#cases,)*
                #[doc(hidden)]
                __Never(rt::Infallible, rt::Value<'c, 'a>),
            }

            impl<'c, 'a> View<'c, 'a> {
                /// The view of `operation`, if it is a valid use of one of these ops.
                #fallback
                #[inline]
                pub fn read(reader: &rt::Reader<'c>, operation: &'a rt::Operation<'c>) -> Option<Self> {
                    let found = reader.find(operation)?;
                    Some(match OpKind::of(found.op())? { #(#arms,)* })
                }
            }
        }
    }
}
