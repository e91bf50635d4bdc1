//! Reads `effects(..)` on an instruction that is not an NVVM op.

use super::unknown;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{
    Error, Ident, LitStr, Member, Result, Token,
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

/// What `effects(..)` says, as expressions.
pub struct Declared {
    pub effects: TokenStream,
    /// One `Access`, or for `unknown` several, as a `Vec` each.
    pub accesses: Vec<TokenStream>,
}

/// A field's name as the visitor and the accesses give it.
pub fn name_of(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

impl Parse for Vocabulary {
    fn parse(input: ParseStream) -> Result<Self> {
        Ok(Self { flags: input.parse::<LitStr>()?.value(), resources: input.parse::<LitStr>()?.value() })
    }
}

impl Vocabulary {
    /// Reads the effects in the parentheses. `operands` are the fields that an effect may go through.
    pub fn read(&self, input: ParseStream, operands: &[String]) -> Result<Declared> {
        let listed;
        let parentheses = syn::parenthesized!(listed in input);
        let (mut sets, mut words): (Vec<TokenStream>, Vec<Ident>) = (Vec::new(), Vec::new());
        let mut accesses = Vec::new();
        while !listed.is_empty() {
            let word = listed.call(Ident::parse_any)?;
            let known = || self.flags.split(' ').chain(OTHERS);
            match word.to_string().as_str() {
                verb @ ("reads" | "writes") => {
                    for access in
                        self.accesses(&listed, if verb == "reads" { "reading" } else { "writing" }, operands)?
                    {
                        sets.push(quote!(#access.effects()));
                        accesses.push(quote!(::std::vec![#access]));
                    }
                }
                name if known().any(|known| known == name) => {
                    let constant = format_ident!("{}", name.to_ascii_uppercase());
                    sets.push(quote!(::nvvm_ops::EffectSet::#constant));
                    accesses.extend(
                        (name == "unknown").then(|| quote!(::nvvm_ops::Access::all_in(::nvvm_ops::EffectSet::UNKNOWN))),
                    );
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
        match words.iter().find(|word| ["pure", "convergent", "partial"].iter().all(|allowed| *word != allowed)) {
            Some(other) if words.iter().any(|word| word == "pure") => {
                Err(Error::new(other.span(), format!("it cannot be both `pure` and `{other}`")))
            }
            _ => Ok(Declared { effects: quote!(::nvvm_ops::EffectSet::PURE #(.and(#sets))*), accesses }),
        }
    }

    /// Reads `(resource, resource: field, ..)`.
    fn accesses(&self, input: ParseStream, constructor: &str, operands: &[String]) -> Result<Vec<TokenStream>> {
        let listed;
        syn::parenthesized!(listed in input);
        let (constructor, mut all) = (format_ident!("{constructor}"), Vec::new());
        let known = || self.resources.split(' ').filter_map(|pair| pair.split_once('='));
        loop {
            let name: Ident = listed.parse()?;
            let Some((_, resource)) = known().find(|(known, _)| name == known) else {
                return Err(unknown("unknown resource", &name, known().map(|(name, _)| name)));
            };
            let resource = format_ident!("{resource}");
            let through =
                listed.parse::<Option<Token![:]>>()?.map(|_| through(&listed.parse()?, operands)).transpose()?;
            all.push(quote!(::nvvm_ops::Access::#constructor(::nvvm_ops::Resource::#resource) #through));
            if listed.is_empty() {
                return Ok(all);
            }
            listed.parse::<Token![,]>()?;
        }
    }
}

fn through(member: &Member, operands: &[String]) -> Result<TokenStream> {
    let name = name_of(member);
    if operands.contains(&name) {
        return Ok(quote!(.through(#name)));
    }
    let help =
        if operands.is_empty() { "add the field".into() } else { format!("write one of: {}", operands.join(", ")) };
    Err(Error::new_spanned(member, format!("this instruction has no operand `{name}`\nhelp: {help}")))
}
