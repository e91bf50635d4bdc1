//! Reads `effects(..)` on an instruction that is not an NVVM op.

use super::unknown;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{
    Error, Ident, LitStr, Result, Token,
    ext::IdentExt,
    parse::{Parse, ParseStream},
};

const OTHERS: [&str; 4] = ["pure", "unknown", "reads", "writes"];

/// The names of the effects. The generated code hands them over, which saves compiling the runtime for the host.
pub struct Vocabulary {
    /// Spaces part the words.
    flags: String,
    /// Each is `name=Variant`.
    resources: String,
}

impl Parse for Vocabulary {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self { flags: input.parse::<LitStr>()?.value(), resources: input.parse::<LitStr>()?.value() })
    }
}

impl Vocabulary {
    /// An expression for the effects in the parentheses.
    pub fn read(&self, input: ParseStream) -> Result<TokenStream> {
        let listed;
        let parentheses = syn::parenthesized!(listed in input);
        let (mut sets, mut words): (Vec<TokenStream>, Vec<Ident>) = (Vec::new(), Vec::new());
        while !listed.is_empty() {
            let word = listed.call(Ident::parse_any)?;
            let known = || self.flags.split(' ').chain(OTHERS);
            match word.to_string().as_str() {
                verb @ ("reads" | "writes") => {
                    sets.extend(self.resources(&listed, if verb == "reads" { "reading" } else { "writing" })?)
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

    fn resources(&self, input: ParseStream, constructor: &str) -> Result<Vec<TokenStream>> {
        let listed;
        syn::parenthesized!(listed in input);
        let constructor = format_ident!("{constructor}");
        let known = || self.resources.split(' ').filter_map(|pair| pair.split_once('='));
        let set = |name: Ident| match known().find(|(known, _)| name == known) {
            Some((_, resource)) => {
                let resource = format_ident!("{resource}");
                Ok(quote!(::nvvm_ops::EffectSet::#constructor(::nvvm_ops::Resource::#resource)))
            }
            None => Err(unknown("unknown resource", &name, known().map(|(name, _)| name))),
        };
        syn::punctuated::Punctuated::<Ident, Token![,]>::parse_separated_nonempty(&listed)?
            .into_iter()
            .map(set)
            .collect()
    }
}
