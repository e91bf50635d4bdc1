//! Reads the signatures that the generated code hands to a derive.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Path;

/// Each set of ops: its signatures, and the path of its module.
pub struct Signatures<'a>(Vec<(&'a str, TokenStream)>);

pub struct Signature {
    pub name: String,
    /// The op's marker type.
    pub marker: TokenStream,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub index: usize,
    pub name: String,
    pub required: bool,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Operand {
        variadic: bool,
    },
    /// With its Rust type.
    Attribute(TokenStream),
    /// It holds MLIR types, which a compiler's own IR cannot.
    Types,
}

impl<'a> Signatures<'a> {
    /// The last text is that of `nvvm-ops`; one before it is that of `own`.
    pub fn new(texts: &'a [String], own: Option<&Path>) -> Self {
        let module = |index: usize| if index + 1 < texts.len() { quote!(#own) } else { quote!(::nvvm_ops) };
        Self(texts.iter().enumerate().map(|(index, text)| (text.as_str(), module(index))).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.0.iter().flat_map(|(text, _)| text.split_terminator(';')).filter_map(|line| line.split(' ').next())
    }

    pub fn find(&self, name: &str) -> Option<Signature> {
        let start = format!("{name} ");
        let (line, module) = self
            .0
            .iter()
            .find_map(|(text, module)| Some((text.split(';').find_map(|line| line.strip_prefix(&start))?, module)))?;
        let mut words = line.split(' ');
        let marker = format_ident!("{}", words.next()?);
        let field = |(index, word): (usize, &str)| {
            let (name, kind) = word.split_once('=')?;
            let kind = match kind {
                "value" | "values" => Kind::Operand { variadic: kind == "values" },
                "types" => Kind::Types,
                "flag" => Kind::Attribute(quote!(bool)),
                "int" => Kind::Attribute(quote!(i64)),
                "range" => Kind::Attribute(quote!(::std::ops::Range<i64>)),
                "text" => Kind::Attribute(quote!(::std::string::String)),
                "type" => Kind::Attribute(quote!(::nvvm_ops::ValueType)),
                "effects" => Kind::Attribute(quote!(::nvvm_ops::EffectSet)),
                _ => {
                    let ty = format_ident!("{}", kind.trim_start_matches("::"));
                    Kind::Attribute(if kind.starts_with("::") { quote!(::nvvm_ops::#ty) } else { quote!(#module::#ty) })
                }
            };
            Some(Field { index, name: name.trim_end_matches('?').into(), required: !name.ends_with('?'), kind })
        };
        Some(Signature {
            name: name.into(),
            marker: quote!(#module::ops::#marker),
            fields: words.enumerate().filter_map(field).collect(),
        })
    }
}
