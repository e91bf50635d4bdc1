//! Prints an op's description as a static.

use super::{Emitter, ident, number};
use crate::OpDef;
use nvvm_model::{
    PtxVersion, Target,
    op::{Effect, Expr, Field, Form, Lowering, Place, Role},
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use std::fmt::Debug;

/// A case with no fields, by its own name.
fn case(value: impl Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

pub(super) fn static_name(op: &OpDef) -> Ident {
    format_ident!("{}", op.info.rust_name.to_ascii_uppercase())
}

fn exprs(items: &[Expr]) -> TokenStream {
    let items = items.iter().map(expr);
    quote!(&[#(#items),*])
}

fn expr(value: &Expr) -> TokenStream {
    let (name, parts) = match *value {
        Expr::Absent => return quote!(Absent),
        Expr::Bool(value) => ("Bool", vec![quote!(#value)]),
        Expr::Int(value) => {
            let value = Literal::i64_unsuffixed(value);
            ("Int", vec![quote!(#value)])
        }
        Expr::Word(word) => ("Word", vec![quote!(#word)]),
        Expr::Text(text) => ("Text", vec![quote!(#text)]),
        Expr::Field(index) => ("Field", numbers(&[index])),
        Expr::Let(index) => ("Let", numbers(&[index])),
        Expr::Column(table, column) => ("Column", numbers(&[table, column])),
        Expr::List(items) => ("List", vec![exprs(items)]),
        Expr::Concat(parts) => ("Concat", vec![exprs(parts)]),
        Expr::If(parts) => ("If", vec![exprs(parts)]),
        Expr::Affix(before, inner, after) => {
            let inner = expr(inner);
            ("Affix", vec![quote!(#before), quote!(&#inner), quote!(#after)])
        }
        Expr::Call(func, args) => {
            let func = case(func);
            ("Call", vec![quote!(Func::#func), exprs(args)])
        }
    };
    let name = ident(name);
    quote!(#name(#(#parts),*))
}

fn numbers(values: &[usize]) -> Vec<TokenStream> {
    values.iter().map(|value| number(*value)).map(|value| quote!(#value)).collect()
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

fn target(target: Target) -> TokenStream {
    let (sm, suffix) = (number(target.sm().into()), case(target.suffix()));
    quote!(Target::from_parts(#sm, Suffix::#suffix))
}

fn version(version: PtxVersion) -> TokenStream {
    let digits = number(version.number().into());
    quote!(PtxVersion::from_number(#digits))
}

fn effect(effect: Effect) -> TokenStream {
    let place = |Place(resource, operand): Place| {
        let resource = option(resource.map(case).map(|resource| quote!(Resource::#resource)));
        let operand = option(numbers(operand.as_slice()).pop());
        quote!(Place(#resource, #operand))
    };
    let (name, argument) = match effect {
        Effect::Async(wait) => (ident("Async"), Some(quote!(#wait))),
        Effect::Reads(read) => (ident("Reads"), Some(place(read))),
        Effect::Writes(written) => (ident("Writes"), Some(place(written))),
        Effect::Declared(field) => (ident("Declared"), numbers(&[field]).pop()),
        plain => (case(plain), None),
    };
    let argument = argument.map(|argument| quote!((#argument)));
    quote!(Effect::#name #argument)
}

fn lowering(lowering: &Lowering) -> TokenStream {
    let form = match lowering.form {
        Form::Dialect { name, operands, attributes, segments, packing } => {
            let (operands, packing) = (exprs(operands), case(packing));
            let attributes =
                attributes.iter().map(|(name, value)| (name, expr(value))).map(|(name, value)| quote!((#name, #value)));
            quote!(Form::Dialect { name: #name, operands: #operands, attributes: &[#(#attributes),*], segments: #segments, packing: Packing::#packing })
        }
        Form::Intrinsic { name, operands } => {
            let (name, operands) = (expr(&name), exprs(operands));
            quote!(Form::Intrinsic { name: #name, operands: #operands })
        }
        Form::Asm { text, assume } => {
            let (text, assume) = (expr(&text), expr(&assume));
            quote!(Form::Asm { text: #text, assume: #assume })
        }
    };
    let lacks = lowering
        .lacks
        .iter()
        .map(|(lack, when)| (case(lack), expr(when)))
        .map(|(lack, when)| quote!((Lack::#lack, #when)));
    let (when, built) = (expr(&lowering.when), lowering.built);
    quote!(Lowering { when: #when, built: #built, form: #form, lacks: &[#(#lacks),*] })
}

impl Emitter<'_> {
    fn field(&self, field: &Field) -> TokenStream {
        let role = match field.role {
            Role::Enum(info) => {
                let path = self.enum_path(info, quote!(super::));
                quote!(Role::Enum(<#path as Enum>::INFO))
            }
            Role::Tied(operand) => {
                let operand = number(operand);
                quote!(Role::Tied(#operand))
            }
            plain => {
                let plain = case(plain);
                quote!(Role::#plain)
            }
        };
        let plain = Field::PLAIN;
        let settings = [
            ("when", field.when, plain.when),
            ("default", field.default, plain.default),
            ("domain", field.domain, plain.domain),
            ("ty", field.ty, plain.ty),
            ("count", field.count, plain.count),
        ];
        let settings =
            settings.iter().filter(|(_, own, plain)| own != plain).map(|(name, own, _)| (ident(name), expr(own)));
        let flags = [("optional", field.optional), ("unenforced", field.unenforced)];
        let settings =
            settings.chain(flags.iter().filter(|(_, set)| *set).map(|(name, _)| (ident(name), quote!(true))));
        let (name, settings) = (field.name, settings.map(|(name, value)| quote!(#name: #value,)));
        quote!(Field { name: #name, role: #role, #(#settings)* ..Field::PLAIN })
    }

    pub(super) fn op_table(&self, op: &OpDef) -> TokenStream {
        let info = op.info;
        let tables = info.tables.iter().map(|table| {
            let keys = numbers(table.keys);
            let rows = table
                .rows
                .iter()
                .map(|row| (exprs(row.0), exprs(row.1)))
                .map(|(patterns, values)| quote!(Row(#patterns, #values)));
            quote!(Table { keys: &[#(#keys),*], rows: &[#(#rows),*] })
        });
        let constraints = info.constraints.iter().map(|constraint| {
            let (holds, message) = (expr(&constraint.holds), expr(&constraint.message));
            let (blames, unenforced) = (number(constraint.blames), constraint.unenforced);
            quote!(Constraint { holds: #holds, message: #message, blames: #blames, unenforced: #unenforced })
        });
        let requirements = info.requirements.iter().map(|rule| {
            let (when, ptx, sm, among) =
                (expr(&rule.when), expr(&rule.ptx), expr(&rule.sm), rule.among.iter().copied().map(target));
            quote!(Requirement { when: #when, ptx: #ptx, sm: #sm, among: &[#(#among),*] })
        });
        let effects = info
            .effect_rules
            .iter()
            .map(|(rule, when)| (effect(*rule), expr(when)))
            .map(|(rule, when)| quote!((#rule, #when)));
        let lists: [(&str, Vec<TokenStream>); 7] = [
            ("fields", info.fields.iter().map(|field| self.field(field)).collect()),
            ("lets", info.lets.iter().map(expr).collect()),
            ("tables", tables.collect()),
            ("constraints", constraints.collect()),
            ("effect_rules", effects.collect()),
            ("requirements", requirements.collect()),
            ("lowerings", info.lowerings.iter().map(lowering).collect()),
        ];
        let lists =
            lists.iter().map(|(name, items)| (ident(name), items)).map(|(name, items)| quote!(#name: &[#(#items),*],));
        let (constant, name, rust_name, ptx) = (static_name(op), info.name, info.rust_name, expr(&info.ptx));
        quote! {
            pub static #constant: OpInfo = OpInfo { name: #name, rust_name: #rust_name, #(#lists)* ptx: #ptx, platform: &super::TARGETS };
        }
    }

    pub(super) fn platform(&self) -> TokenStream {
        let platform = self.definitions.platform;
        let gpus = platform.gpus.iter().map(|gpu| {
            let (name, since, until) = (target(gpu.target), version(gpu.since), option(gpu.until.map(version)));
            let (family, unsupported) =
                (number(gpu.family.into()), option(gpu.unsupported.map(|reason| quote!(#reason))));
            quote!(Gpu { target: #name, since: #since, until: #until, family: #family, unsupported: #unsupported })
        });
        let versions = platform.versions.iter().copied().map(version);
        quote! {
                   use ::nvvm_ops::__private::table::*;
                   /// The targets and PTX versions that the definitions declare.
        pub static TARGETS: Platform = Platform { gpus: &[#(#gpus),*], versions: &[#(#versions),*] };
               }
    }
}
