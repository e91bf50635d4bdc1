//! Writes the implementations.

use super::{
    effects::Declared,
    input::{Instruction, Meaning, Source, Values},
    signature::{Field, Kind},
};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{DeriveInput, GenericArgument, PathArguments, Type, spanned::Spanned};

pub struct Derive<'a> {
    item: &'a DeriveInput,
    id: TokenStream,
    instructions: &'a [Instruction],
}

/// `Id` of `Option<Id>`, `Vec<Id>`, `[Id; N]` and the like.
fn innermost(ty: &Type) -> &Type {
    match ty {
        Type::Array(array) => innermost(&array.elem),
        Type::Slice(slice) => innermost(&slice.elem),
        Type::Reference(reference) if matches!(*reference.elem, Type::Slice(_)) => innermost(&reference.elem),
        Type::Path(path) => {
            let wrapper =
                path.path.segments.last().filter(|last| ["Option", "Vec", "Box"].iter().any(|name| last.ident == name));
            match wrapper.map(|last| &last.arguments) {
                Some(PathArguments::AngleBracketed(arguments)) => match arguments.args.first() {
                    Some(GenericArgument::Type(inner)) => innermost(inner),
                    _ => ty,
                },
                _ => ty,
            }
        }
        _ => ty,
    }
}

impl<'a> Derive<'a> {
    pub fn new(item: &'a DeriveInput, id: Option<Type>, instructions: &'a [Instruction]) -> Self {
        let given = instructions.iter().filter_map(|instruction| {
            if let Meaning::Op(_, given) = &instruction.meaning { Some(given) } else { None }
        });
        let first_operand = given.flatten().find_map(|bound| match bound {
            (Field { kind: Kind::Operand { .. }, .. }, Source::Member(_, ty)) => Some(innermost(ty)),
            _ => None,
        });
        Self { item, id: id.as_ref().or(first_operand).map_or(quote!(()), |id| quote!(#id)), instructions }
    }

    /// A `match` on `self` that gives `None` where it is not an op. `op` writes the other arms, from the
    /// op's description and an expression for each field.
    fn arms(&self, op: impl Fn(TokenStream, Vec<(&Field, TokenStream)>) -> TokenStream) -> TokenStream {
        let arms = self.instructions.iter().map(|Instruction { path, meaning, .. }| {
            let (marker, given) = match meaning {
                Meaning::Op(marker, given) => (marker, given),
                Meaning::Own(_) => return quote!(#path { .. } => ::core::option::Option::None,),
            };
            let mut bindings = Vec::new();
            let values = given.iter().map(|(field, source)| {
                let (value, held, span) = match source {
                    Source::Fixed(value) => (quote_spanned!(value.span()=> &(#value)), quote!(_), value.span()),
                    Source::Member(member, ty) => {
                        let binding = format_ident!("field_{}", field.index);
                        bindings.push(quote!(#member: ref #binding));
                        (quote!(#binding), quote!(#ty), ty.span())
                    }
                };
                let id = &self.id;
                let converted = match &field.kind {
                    Kind::Operand { variadic } => quote!(::nvvm_ops::__private::ids::<#id, #variadic, #held>(#value)),
                    Kind::Attribute(wanted) if matches!(source, Source::Fixed(_)) => {
                        quote_spanned!(span=> ::nvvm_ops::__private::given::<#wanted, _>(#value))
                    }
                    Kind::Attribute(wanted) => quote!(::nvvm_ops::__private::given::<#wanted, #held>(#value)),
                    Kind::Types => TokenStream::new(),
                };
                (field, converted)
            });
            let body = op(quote!(<#marker as ::nvvm_ops::Op>::info()), values.collect());
            quote!(#path { #(#bindings,)* .. } => #body,)
        });
        quote!(match *self { #(#arms)* })
    }

    fn implement(&self, interface: TokenStream, items: TokenStream) -> TokenStream {
        let (name, (generics, arguments, bounds)) = (&self.item.ident, self.item.generics.split_for_impl());
        quote! {
            #[automatically_derived]
            #[allow(unused_mut, unused_variables)]
            impl #generics #interface for #name #arguments #bounds { #items }
        }
    }

    pub fn effects(&self) -> TokenStream {
        let query = self.arms(|info, values| {
            let settings = values.iter().map(|(Field { index, kind, .. }, value)| match kind {
                Kind::Operand { .. } => quote!(.operand(#index, #value.len())),
                _ => quote!(.set(#index, #value)),
            });
            quote!(::core::option::Option::Some(::nvvm_ops::Query::call(#info) #(#settings)*))
        });
        let own = || {
            self.instructions.iter().filter_map(|Instruction { path, meaning, .. }| match meaning {
                Meaning::Own(declared) => Some((path, declared)),
                Meaning::Op(..) => None,
            })
        };
        let accesses = own().filter(|(_, declared)| !declared.accesses.is_empty()).map(|(path, declared)| {
            let lists = &declared.accesses;
            quote!(#path { .. } => [#(#lists),*].concat(),)
        });
        let own = own().map(|(path, Declared { effects, .. })| quote!(#path { .. } => #effects,));
        let items = quote! {
            #[allow(unreachable_patterns, clippy::match_single_binding)]
            fn effects(&self) -> ::nvvm_ops::EffectSet {
                match *self {
                    #(#own)*
                    _ => ::nvvm_ops::Effects::query(self).map_or(::nvvm_ops::EffectSet::UNKNOWN, |query| query.effects()),
                }
            }

            #[allow(unreachable_patterns, clippy::match_single_binding)]
            fn accesses(&self) -> ::std::vec::Vec<::nvvm_ops::Access> {
                match *self {
                    #(#accesses)*
                    _ => ::nvvm_ops::Effects::query(self).map(|query| query.accesses()).unwrap_or_default(),
                }
            }

            fn query(&self) -> ::core::option::Option<::nvvm_ops::Query> { #query }
        };
        self.implement(quote!(::nvvm_ops::Effects), items)
    }

    /// A `match` on `self` that calls `visit` with each value. `binding` borrows a field, and `getter` lists its values.
    fn visits(&self, binding: TokenStream, getter: TokenStream) -> TokenStream {
        let arms = self.instructions.iter().map(|Instruction { path, values, .. }| {
            let names: Vec<_> = (0..values.len()).map(|index| format_ident!("field_{index}")).collect();
            let members = values.iter().map(|values| &values.member);
            let loops = values.iter().zip(&names).map(|(Values { ty, name, is_result, .. }, field)| {
                let (role, id) = (if *is_result { quote!(Result) } else { quote!(Operand) }, &self.id);
                quote! {
                    for id in <#ty as ::nvvm_ops::__private::IdsMut<#id>>::#getter(#field) {
                        visit(::nvvm_ops::ValueRole::#role(#name), id);
                    }
                }
            });
            quote!(#path { #(#members: #binding #names,)* .. } => { #(#loops)* })
        });
        quote!(match *self { #(#arms)* })
    }

    pub fn visit_values(&self) -> TokenStream {
        let (shared, exclusive) =
            (self.visits(quote!(ref), quote!(as_ids)), self.visits(quote!(ref mut), quote!(as_ids_mut)));
        let id = &self.id;
        let items = quote! {
            type Id = #id;

            fn visit_values<'__s>(&'__s self, mut visit: impl FnMut(::nvvm_ops::ValueRole, &'__s Self::Id)) { #shared }

            fn visit_values_mut(&mut self, mut visit: impl FnMut(::nvvm_ops::ValueRole, &mut Self::Id)) { #exclusive }
        };
        self.implement(quote!(::nvvm_ops::VisitValues), items)
    }

    pub fn lower(&self) -> TokenStream {
        let call = self.arms(|info, values| {
            let settings = values.iter().map(|(Field { index, kind, .. }, value)| match kind {
                Kind::Operand { .. } => quote!(call.mapped(#index as u8, #value, &mut value_of);),
                _ => quote!(call.attribute(#index as u8, #value);),
            });
            quote!({
                let mut call = ::nvvm_ops::__private::Call::new(cursor, #info);
                #(#settings)*
                ::core::option::Option::Some(call)
            })
        });
        let id = &self.id;
        let items = quote! {
            type Id = #id;

            fn lower<'__c, '__a>(
                &self,
                cursor: &::nvvm_ops::Cursor<'__c, '__a>,
                mut value_of: impl FnMut(&Self::Id) -> ::nvvm_ops::__private::Value<'__c, '__a>,
            ) -> ::nvvm_ops::Result<::core::option::Option<::std::vec::Vec<::nvvm_ops::__private::Value<'__c, '__a>>>> {
                let call: ::core::option::Option<::nvvm_ops::__private::Call> = #call;
                call.map(|mut call| call.build(|built| ::core::result::Result::Ok(built.all()))).transpose()
            }
        };
        self.implement(quote!(::nvvm_ops::Lower), items)
    }
}
