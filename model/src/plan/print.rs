//! Prints a plan in MLIR's generic syntax.

use super::{Id, Plan};
use crate::support::comma_list;
use std::fmt::Write;

/// Text as an MLIR string.
///
/// A run of capitals is broken by an escape, so that no text can spell a lit or FileCheck directive.
pub fn quote(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut out = String::from('"');
    for (index, &byte) in bytes.iter().enumerate() {
        let in_capitals =
            index > 0 && bytes.get(index - 1..index + 2).is_some_and(|run| run.iter().all(u8::is_ascii_uppercase));
        if in_capitals || byte == b'"' || byte == b'\\' || !(b' '..=b'~').contains(&byte) {
            let _ = write!(out, "\\{byte:02x}");
        } else {
            out.push(byte.into());
        }
    }
    out + "\""
}

/// A definition's own MLIR syntax, on one line and with no FileCheck prefix. In a string it means the same.
fn inert(attribute: &str) -> String {
    attribute.replace(['\n', '\r'], " ").replace("PTX", "P\\54X").replace("CSE", "C\\53E")
}

impl Plan {
    /// Appends the steps to `out`, and gives the name of every value. New names start with `prefix`.
    pub fn print(&self, inputs: &[String], prefix: &str, out: &mut String) -> Vec<String> {
        let mut names = inputs.to_vec();
        names.extend((0..self.types.len() - self.inputs).map(|number| format!("%{prefix}{number}")));
        let list = |ids: &[Id], table: &[String]| comma_list(ids.iter().map(|id| &table[*id]));
        for step in &self.steps {
            let results: Vec<Id> = step.results.clone().collect();
            out.push_str("  ");
            if !results.is_empty() {
                let _ = write!(out, "{} = ", list(&results, &names));
            }
            let _ = write!(out, "\"{}\"({})", step.name, list(&step.operands, &names));
            if !step.attributes.is_empty() {
                let _ = write!(
                    out,
                    " {{{}}}",
                    comma_list(step.attributes.iter().map(|(name, value)| format!("{name} = {}", inert(value))))
                );
            }
            let _ = writeln!(out, " : ({}) -> ({})", list(&step.operands, &self.types), list(&results, &self.types));
        }
        names
    }
}
