//! The Rust types of fields.

use super::{Emitter, ident, number};
use crate::names;
use nvvm_model::{
    EffectSet, OpInfo,
    op::{Expr, Field, Role, Scalar, Ty, Value, Variant},
};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;

fn kind(ty: Ty) -> Option<TokenStream> {
    Some(match ty {
        Ty::Scalar(Scalar::Ptr(space)) => {
            let space = ident(&names::camel_case(space.name()));
            quote!(rt::Ptr<rt::#space>)
        }
        Ty::Scalar(_) => {
            let name = ident(&names::camel_case(&ty.to_string()));
            quote!(rt::#name)
        }
        Ty::Vector(lanes, scalar) => {
            let (lanes, element) = (number(lanes.into()), kind(Ty::Scalar(scalar))?);
            quote!(rt::Vector<#lanes, #element>)
        }
        _ => return None,
    })
}

/// The types that a field may have in any variant, if those are known and each is a kind.
pub(super) fn fixed_types(op: &'static OpInfo, field: &Field) -> Option<Vec<Ty>> {
    let allowed = Variant::unknown(op).eval(&field.ty).samples();
    let mut types: Vec<Ty> = Vec::new();
    for ty in allowed.iter().map(Value::ty) {
        let ty = ty.filter(|ty| kind(*ty).is_some())?;
        types.extend((!types.contains(&ty)).then_some(ty));
    }
    (!types.is_empty()).then_some(types)
}

/// `I32OrF32`, or `PtrGenericOrShared`.
fn union_name(types: &[Ty]) -> String {
    let word = |ty: &Ty| {
        ty.space().map_or_else(
            || names::camel_case(&ty.to_string().replace(['<', ',', ' ', '>'], "_")),
            |space| names::camel_case(space.name()),
        )
    };
    let prefix = if types.iter().all(|ty| ty.space().is_some()) { "Ptr" } else { "" };
    format!("{prefix}{}", types.iter().map(word).collect::<Vec<_>>().join("Or"))
}

fn is_async(op: &'static OpInfo) -> bool {
    op.effects().contains(EffectSet::ASYNC)
}

pub(super) fn operand_kind(op: &'static OpInfo, index: usize) -> TokenStream {
    let field = &op.fields[index];
    match fixed_types(op, field).as_deref() {
        Some([only]) => kind(*only).unwrap_or_default(),
        Some(types) => {
            let name = ident(&union_name(types));
            quote!(either::#name)
        }
        None if op.fields.iter().any(|other| other.role == Role::Tied(index)) => quote!(rt::InFlight),
        None => quote!(rt::Any),
    }
}

/// A value as a result or a view holds it. `optional` is whether it may be absent.
pub(super) fn value_type(op: &'static OpInfo, field: &Field, optional: bool) -> TokenStream {
    let listed = matches!(field.ty, Expr::Field(index) if op.fields[index].role == Role::Types);
    let one = match fixed_types(op, field).as_deref() {
        _ if field.is_result() && is_async(op) => quote!(rt::Pending<'c, 'a>),
        Some([only]) => {
            let kind = kind(*only);
            quote!(rt::Typed<'c, 'a, #kind>)
        }
        _ => quote!(rt::Value<'c, 'a>),
    };
    match (field.is_variadic() || listed, optional) {
        (true, _) => quote!(Vec<#one>),
        (_, true) => quote!(Option<#one>),
        _ => one,
    }
}

impl Emitter<'_> {
    /// A kind for each set of types that some operand chooses from.
    pub(super) fn unions(&self) -> TokenStream {
        let operands = self.definitions.ops.iter().flat_map(|op| {
            op.info.fields.iter().filter(|field| field.is_operand()).map(|field| fixed_types(op.info, field))
        });
        let unions: BTreeMap<String, Vec<Ty>> =
            operands.flatten().filter(|types| types.len() > 1).map(|types| (union_name(&types), types)).collect();
        let items = unions.iter().map(|(name, types)| {
            let (name, kinds) = (ident(name), types.iter().map(|ty| kind(*ty)));
            let integers = types
                .iter()
                .any(|ty| matches!(ty, Ty::Scalar(Scalar::Int(8..))))
                .then(|| quote!(impl rt::AcceptsInteger for #name {}));
            quote! {
                pub enum #name {}
                #(#[diagnostic::do_not_recommend] impl rt::Accepts<#kinds> for #name {})*
                #integers
            }
        });
        let import = (!unions.is_empty()).then(|| {
            quote!(
                use ::nvvm_ops::__private as rt;
            )
        });
        quote!(#import #(#items)*)
    }

    /// An attribute's type in a view or a query.
    pub(super) fn attribute_type(&self, role: Role) -> TokenStream {
        match role {
            Role::Enum(info) => self.enum_path(info, quote!()),
            Role::Int => quote!(i64),
            Role::Range => quote!(rt::Range<i64>),
            Role::Text => quote!(rt::String),
            Role::Effects => quote!(rt::EffectSet),
            _ => quote!(bool),
        }
    }
}
