//! Emits the macro through which a derive learns the signatures, so that it need not parse the definitions.

use super::{Emitter, Entry};
use crate::{
    code,
    signature::{Attribute, Parameter, Takes},
};
use nvvm_model::{EffectSet, Resource};

/// A field as `name=kind`, with `?` after the name if it may be left out.
fn word(parameter: &Parameter, is_required: bool) -> String {
    let kind = match parameter.takes {
        Takes::Operand { variadic, .. } => if variadic { "values" } else { "value" }.into(),
        Takes::Types => "types".into(),
        Takes::Attribute(Attribute::Flag) => "flag".into(),
        Takes::Attribute(Attribute::Int) => "int".into(),
        Takes::Attribute(Attribute::Range) => "range".into(),
        Takes::Attribute(Attribute::Text) => "text".into(),
        Takes::Attribute(Attribute::Type) => "type".into(),
        Takes::Attribute(Attribute::Effects) => "effects".into(),
        Takes::Attribute(Attribute::Enum { info, imported }) => {
            format!("{}{}", if imported { "::" } else { "" }, info.name)
        }
    };
    format!("{}{}={kind}", parameter.name, if is_required { "" } else { "?" })
}

/// For each of the op's Rust names: the name, the marker type, a word for each field (`_` for a result), and `;`.
fn signatures(Entry { op, signature, .. }: &Entry) -> Vec<String> {
    let mut words = vec!["_".to_string(); op.info.fields.len()];
    signature.arguments.iter().for_each(|argument| words[argument.index] = word(argument, true));
    signature.setters.iter().for_each(|setter| words[setter.index] = word(setter, false));
    let fields: String = words.iter().flat_map(|word| [" ", word]).collect();
    let names = op.aliases.iter().map(String::as_str).chain([signature.method]);
    names.map(|name| format!("{name} {}{fields};", signature.marker)).collect()
}

impl Emitter<'_> {
    pub(super) fn signatures_macro(&self) -> String {
        // One literal, which goes on to a new line for each op.
        let line = |signature: String| format!("\\\n            {}", code::string(&signature, 3).trim_matches('"'));
        let lines: String = self.entries.iter().flat_map(signatures).map(line).collect();
        let flags = code::string(&EffectSet::NAMED.map(|(name, _)| name).join(" "), 2);
        let resources =
            code::string(&Resource::NAMED.map(|(name, resource)| format!("{name}={resource:?}")).join(" "), 2);
        let (before, next, vocabulary, after) = match self.is_base {
            true => {
                let vocabulary = format!("\n        {flags}\n        {resources}");
                ("#[doc(hidden)]\n#[macro_export]", "$crate::__private::derive_with_signatures", vocabulary, "")
            }
            false => {
                let export = "#[allow(unused_imports)]\npub(crate) use __signatures;\n";
                ("#[allow(unused_macros)]", "::nvvm_ops::__signatures", String::new(), export)
            }
        };
        format!(
            "\
{before}
macro_rules! __signatures {{
    ([$($known:tt)*] $($rest:tt)*) => {{ {next}! {{
        [$($known)* \"{lines}\"]{vocabulary}
        $($rest)*
    }} }};
}}
{after}"
        )
    }
}
