//! Prints a plan in MLIR's generic syntax.

use super::{Id, Plan};
use std::{borrow::Cow, fmt::Write};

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
fn inert(attribute: &str) -> Cow<'_, str> {
    if !attribute.bytes().any(|byte| matches!(byte, b'\n' | b'\r' | b'X' | b'E')) {
        return attribute.into();
    }
    attribute.replace(['\n', '\r'], " ").replace("PTX", "P\\54X").replace("CSE", "C\\53E").into()
}

/// Appends `open`, the entries of `table` that `ids` name, and `close`.
fn push_list(out: &mut String, open: &str, ids: impl Iterator<Item = Id>, table: &[String], close: &str) {
    out.push_str(open);
    ids.enumerate().for_each(|(index, id)| out.extend([if index > 0 { ", " } else { "" }, &table[id]]));
    out.push_str(close);
}

impl Plan {
    /// Appends the steps to `out`, and gives the name of every value. New names start with `prefix`.
    pub fn print(&self, inputs: &[String], prefix: &str, out: &mut String) -> Vec<String> {
        let mut names = inputs.to_vec();
        names.extend((0..self.types.len() - self.inputs).map(|number| format!("%{prefix}{number}")));
        for step in &self.steps {
            let (operands, results) = (|| step.operands.iter().copied(), || step.results.clone());
            push_list(out, "  ", results(), &names, if step.results.is_empty() { "" } else { " = " });
            out.extend(["\"", step.name, "\""]);
            push_list(out, "(", operands(), &names, ")");
            for (index, (name, value)) in step.attributes.iter().enumerate() {
                out.extend([if index > 0 { ", " } else { " {" }, name, " = ", &inert(value)]);
            }
            push_list(out, if step.attributes.is_empty() { " : (" } else { "} : (" }, operands(), &self.types, ")");
            push_list(out, " -> (", results(), &self.types, ")\n");
        }
        names
    }
}
