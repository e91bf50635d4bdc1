//! Words the error for an expression of the wrong type.

use super::types::{Kind, Outcome, Shape, Want};
use crate::{diagnostic::Diagnostic, source::Span};

fn describe(kind: Kind, shape: Shape) -> String {
    let (one, several) = match kind {
        _ if shape == Shape::Range => return "a range".into(),
        Kind::Enum(info) if shape == Shape::List => return format!("a list of cases of `{}`", info.name),
        Kind::Enum(info) => return format!("a case of `{}`", info.name),
        Kind::Bool | Kind::Condition => ("a flag or a condition", "conditions"),
        Kind::Int | Kind::Bits => ("a whole number", "numbers"),
        Kind::Version => ("a PTX version", "PTX versions"),
        Kind::Text | Kind::OpName => ("a string", "strings"),
        Kind::Type => ("a type", "types"),
        Kind::Space => ("an address space", "address spaces"),
        Kind::Effects => ("a set of effects", "effects"),
        Kind::Values => ("an operand or a result", "operands"),
        Kind::Constant => ("a typed constant", "constants"),
        Kind::Word => ("a bare word", "words"),
        Kind::Ordered => ("a number", "numbers"),
        Kind::Named => ("a case of an enum", "cases"),
        Kind::Argument => ("an operand or a constant", "operands"),
        Kind::Attribute => ("an attribute's value", "values"),
        Kind::Shown => ("something that a string can show", "values"),
        Kind::Any | Kind::Absent => ("one value", "values"),
    };
    if shape == Shape::List { format!("a list of {several}") } else { one.into() }
}

fn help(want: &Want, found: &Outcome) -> &'static str {
    use Kind::*;
    match (want.kind, found.kind) {
        _ if want.accepts_kind(found.kind) => match want.shape {
            Some(Shape::Range) => "write a range, like `0..32`",
            Some(Shape::List) => "write a list, like `[a, b]`",
            _ if want.compared => "use `in` to look among several values",
            _ => "give one value; `match` or `c ? a : b` can choose it",
        },
        (Enum(_), Enum(_)) => "give both the same enum, or go by the cases' names with `name(..)`",
        (Version, _) => "write it like `8.0`",
        (Shown, Version) => "put the version in a string of its own, like `\"{v}\"`",
        (_, Version) => "only a PTX version has a decimal point, and it goes after `ptx >=` or `ptx <=`",
        (Argument, Int | Bool) => "give it a type, like `i32(n)`",
        (Attribute, Values) => "list it among the operands, between `(` and `)`",
        (_, Values) => {
            "an operand's value is known only when the kernel runs; use its `type(..)`, `space(..)` or `count(..)`"
        }
        (Int | Ordered, Bool) => "choose the number, like `flag ? 1 : 0`",
        (Int | Ordered | Bits, Enum(_) | Word) => {
            "`number(case, 0)` gives the first number in a case's name, and `match` any other"
        }
        (Int | Ordered | Bits, Type) => "`bits(..)` gives a type's size",
        (Int | Ordered | Bits, Constant) => "use the number without its type",
        (Bool, _) => "write `true` or `false`, or use the flag itself as the condition",
        (Type, Enum(_)) | (Enum(_), Type) => "no case of the enum is named like a type; choose one with `match`",
        (Space, Enum(_)) | (Enum(_), Space) => {
            "no case of the enum is named like an address space; choose one with `match`"
        }
        (Int | Ordered | Bits | Enum(_) | Type | Space | Word | Named, Text) => "write it without quotes",
        (Text, _) => "put it in a string, like \"{value}\"",
        (Type, _) => "write a type, like `i32`, `vector<2, f16>` or `ptr<shared>`",
        (Values | Argument, _) => "name an operand",
        (Enum(_) | Named, _) => "write one of the enum's cases",
        _ => "choose a value that fits with `match`",
    }
}

/// The error for the expression at `span`, which can give `found`.
pub(super) fn mismatch(want: &Want, found: &Outcome, span: Span) -> Diagnostic {
    let wanted = describe(want.kind, want.shape.unwrap_or(Shape::One));
    let is_inside = |inner: Span| inner.file == span.file && span.start <= inner.start && inner.end <= span.end;
    let given = match describe(found.kind, found.shape) {
        _ if (found.kind, found.shape) == (Kind::Version, Shape::One) && is_inside(found.origin) => "a fraction".into(),
        given => given,
    };
    let message = if want.compared {
        format!("cannot compare {} with {given}", describe(want.kind, Shape::One))
    } else {
        format!("expected {wanted}, found {given}")
    };
    let diagnostic = Diagnostic::new(message, span).label(format!("this is {given}")).help(help(want, found));
    match want.cause {
        Some(cause) if want.compared => {
            diagnostic.related(cause, format!("this is {}", describe(want.kind, Shape::One)))
        }
        _ if !is_inside(found.origin) => diagnostic.related(found.origin, format!("it is {given} because of this")),
        Some(cause) => diagnostic.related(cause, format!("it is used as {wanted} here")),
        None => diagnostic,
    }
}
