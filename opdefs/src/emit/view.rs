//! Emits the typed view of an operation.

use super::{Entry, RT};
use crate::{
    code,
    names::rust_spelling,
    signature::{Attribute, Count, Holds, Member},
};

/// The field, filled from the operation that was found.
fn filled(member: &Member) -> String {
    let getter = match member.holds {
        Holds::Attribute(Attribute::Flag) => "flag",
        Holds::Attribute(Attribute::Int) => "int",
        Holds::Attribute(Attribute::Range) => "range",
        Holds::Attribute(Attribute::Text) => "text",
        Holds::Attribute(_) => "case",
        _ => "operand",
    };
    // An operand's own type says whether it may be absent.
    let must_exist = getter == "operand" || member.count == Count::One;
    format!("{}: found.{getter}({}){}", rust_spelling(member.name), member.index, if must_exist { "?" } else { "" })
}

pub(super) fn view(entries: &[Entry]) -> String {
    let (mut cases, mut arms) = (String::new(), String::new());
    for Entry { op, signature, .. } in entries.iter().filter(|entry| !entry.op.info.is_ordinary()) {
        let (name, members) = (&signature.marker, &signature.view);
        let declared: Vec<String> =
            members.iter().map(|member| format!("{}: {}", rust_spelling(member.name), member.rust(RT))).collect();
        cases += &format!(
            "    /// `{}`\n    #[non_exhaustive]\n    {}\n",
            op.info.name,
            code::list(&format!("{name} {{"), &declared, "},", 1)
        );
        let filled: Vec<String> = members.iter().map(filled).collect();
        arms +=
            &format!("            {}\n", code::list(&format!("OpKind::{name} => Self::{name} {{"), &filled, "},", 3));
    }
    let fallback = if arms.is_empty() { "    #[allow(unreachable_code)]\n" } else { "" };
    if entries.iter().any(|entry| entry.op.info.is_ordinary()) {
        arms += "            _ => return None,\n";
    }
    // `read` is large, and `inline` spares compiling it in a program that never calls it.
    format!(
        "\
use super::*;

/// An operation's operands and attributes, named as its builder names them. Its results
/// are the operation's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum View<'c, 'a> {{
{cases}    #[doc(hidden)]
    __Never(rt::Infallible, rt::Value<'c, 'a>),
}}

impl<'c, 'a> View<'c, 'a> {{
    /// The view of `operation`, if it is a valid use of one of these ops.
{fallback}    #[inline]
    pub fn read(reader: &rt::Reader<'c>, operation: &'a rt::Operation<'c>) -> Option<Self> {{
        let (kind, found) = reader.find_all(operation).find_map(|found| Some((OpKind::of(found.op())?, found)))?;
        Some(match kind {{
{arms}        }})
    }}
}}
"
    )
}
