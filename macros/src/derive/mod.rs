//! The `Effects`, `Lower` and `VisitValues` derives.
//!
//! A derive cannot see another crate's ops, and parsing the definitions would be slow. So it expands
//! to a macro of the generated code, which calls back with a short signature of each op.

mod code;
mod effects;
mod input;
mod signature;

use effects::Vocabulary;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use signature::Signatures;
use syn::{
    DeriveInput, Ident, LitStr,
    parse::{ParseStream, Parser},
};

pub fn start(derived: &str, item: TokenStream) -> TokenStream {
    let derived = Ident::new(derived, Span::call_site());
    // The second step reports what is wrong with the attributes.
    let own = syn::parse2::<DeriveInput>(item.clone()).ok().and_then(|input| input::Settings::read(&input).ok()?.ops);
    let module = own.map_or(quote!(::nvvm_ops), |path| quote!(#path));
    quote!(#module::__signatures! { [] #derived #item })
}

pub fn finish(input: TokenStream) -> TokenStream {
    let expand = |input: ParseStream| {
        let listed;
        syn::bracketed!(listed in input);
        let mut texts = Vec::new();
        while !listed.is_empty() {
            texts.push(listed.parse::<LitStr>()?.value());
        }
        let vocabulary: Vocabulary = input.parse()?;
        let (derived, item): (Ident, DeriveInput) = (input.parse()?, input.parse()?);
        let settings = input::Settings::read(&item)?;
        let instructions = input::read(&item, &Signatures::new(&texts, settings.ops.as_ref()), &vocabulary)?;
        let derive = code::Derive::new(&item, settings.id, &instructions);
        Ok(match derived.to_string().as_str() {
            "Lower" => derive.lower(),
            "VisitValues" => derive.visit_values(),
            _ => derive.effects(),
        })
    };
    expand.parse2(input).unwrap_or_else(syn::Error::into_compile_error)
}

/// An error with the nearest known name, or else all of them.
fn unknown<'a>(what: &str, name: &Ident, known: impl Iterator<Item = &'a str> + Clone) -> syn::Error {
    const LISTED: usize = 20;
    let text = syn::ext::IdentExt::unraw(name).to_string();
    let help = match known.clone().map(|near| (strsim::osa_distance(&text, near), near)).min() {
        Some((edits, near)) if edits <= text.len().div_ceil(3) => format!("did you mean `{near}`?"),
        _ if known.clone().count() > LISTED => "`nvvm-opgen list` shows them all".into(),
        _ => format!("write one of: {}", Vec::from_iter(known).join(", ")),
    };
    syn::Error::new(name.span(), format!("{what} `{text}`\nhelp: {help}"))
}
