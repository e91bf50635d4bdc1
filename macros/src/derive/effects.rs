//! Reads `effects(..)` on an instruction that is not an NVVM op.

use super::unknown;
use nvvm_runtime::{EffectSet, Resource};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Ident, Result, Token, ext::IdentExt, parse::ParseStream};

const OTHERS: [&str; 4] = ["pure", "unknown", "reads", "writes"];

/// An expression for the effects in the parentheses.
pub fn read(input: ParseStream) -> Result<TokenStream> {
    let listed;
    let parentheses = syn::parenthesized!(listed in input);
    let (mut sets, mut words): (Vec<TokenStream>, Vec<Ident>) = (Vec::new(), Vec::new());
    while !listed.is_empty() {
        let word = listed.call(Ident::parse_any)?;
        let known = || EffectSet::NAMED.iter().map(|(name, _)| *name).chain(OTHERS);
        match word.to_string().as_str() {
            verb @ ("reads" | "writes") => {
                sets.extend(resources(&listed, if verb == "reads" { "reading" } else { "writing" })?)
            }
            name if known().any(|known| known == name) => {
                let constant = format_ident!("{}", name.to_ascii_uppercase());
                sets.push(quote!(::nvvm_ops::EffectSet::#constant));
            }
            _ => return Err(unknown("unknown effect", &word, known())),
        }
        words.push(word);
        if !listed.is_empty() {
            listed.parse::<Token![,]>()?;
        }
    }
    if words.is_empty() {
        return Err(Error::new(parentheses.span.join(), "no effect is listed\nhelp: write `pure` if it has none"));
    }
    match words.iter().find(|word| *word != "pure" && *word != "convergent") {
        Some(other) if words.iter().any(|word| word == "pure") => {
            Err(Error::new(other.span(), format!("it cannot be both `pure` and `{other}`")))
        }
        _ => Ok(quote!(::nvvm_ops::EffectSet::PURE #(.and(#sets))*)),
    }
}

fn resources(input: ParseStream, constructor: &str) -> Result<Vec<TokenStream>> {
    let listed;
    syn::parenthesized!(listed in input);
    let constructor = format_ident!("{constructor}");
    let set = |name: Ident| match Resource::NAMED.iter().find(|(known, _)| name == known) {
        Some((_, resource)) => {
            let resource = format_ident!("{}", format!("{resource:?}"));
            Ok(quote!(::nvvm_ops::EffectSet::#constructor(::nvvm_ops::Resource::#resource)))
        }
        None => Err(unknown("unknown resource", &name, Resource::NAMED.iter().map(|(name, _)| *name))),
    };
    syn::punctuated::Punctuated::<Ident, Token![,]>::parse_separated_nonempty(&listed)?.into_iter().map(set).collect()
}
