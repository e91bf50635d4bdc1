//! Gives drafts names that the language allows, and that no definition has taken.

use nvvm_opdefs::{Definitions, names};
use std::collections::BTreeSet;

/// The Rust types that are taken. An op's own is its Rust name in CamelCase.
pub struct Taken(BTreeSet<String>);

pub fn identifier(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

pub fn snake_case(name: &str) -> String {
    let (mut out, mut after_lower) = (String::new(), false);
    for letter in identifier(name).chars() {
        if after_lower && letter.is_ascii_uppercase() {
            out.push('_');
        }
        after_lower = letter.is_ascii_lowercase() || letter.is_ascii_digit();
        out.push(letter.to_ascii_lowercase());
    }
    if names::is_snake_case(&out) { out } else { format!("x{out}") }
}

/// `name`, with a number after it if that is needed for `claim` to take it.
pub fn unique(name: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{number}"));
    [name.to_string()].into_iter().chain(numbered).find(|name| claim(name)).unwrap_or_default()
}

/// An op's name as the language can spell it.
pub fn dotted(name: &str) -> String {
    name.split('.').map(identifier).collect::<Vec<_>>().join(".")
}

impl Taken {
    pub fn by(definitions: &Definitions) -> Self {
        let methods =
            definitions.ops.iter().flat_map(|op| op.aliases.iter().map(String::as_str).chain([op.info.rust_name]));
        Self(methods.map(names::camel_case).chain(definitions.enums.iter().map(|one| one.info.name.into())).collect())
    }

    pub fn type_name(&mut self, wanted: &str) -> String {
        unique(wanted, |name| self.0.insert(name.into()))
    }

    /// What follows `op`, and the op's Rust name.
    pub fn op_name(&mut self, name: &str) -> (String, String) {
        let (own, plain) = (dotted(name), identifier(name).to_ascii_lowercase());
        let rust_name = unique(&snake_case(&plain), |name| self.0.insert(names::camel_case(name)));
        (if rust_name == plain { own } else { format!("{own} as {rust_name}") }, rust_name)
    }
}
