//! Holds an instruction's operands against those of a definition, and tells which it writes.

use crate::{
    assembly::Shape,
    op::{MARK_CLOSE, MARK_OPEN, Role, Variant},
};

/// Ends a definition's operands, and stands for any more.
const MORE: &str = "..";

/// What an instruction does with the registers of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Written,
    /// Read, and then written.
    Updated,
    Unknown,
}

/// How well a variant explains an instruction's operands, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The definition has other operands.
    Wrong,
    /// The instruction is one of several that the variant becomes.
    Part,
    /// The definition gives only the name.
    Unstated,
    Right,
}

/// The fields whose registers a piece of a template names, each with the number of one value if it picks one.
fn fields(text: &str) -> impl Iterator<Item = (usize, Option<usize>)> {
    text.split(MARK_OPEN).skip(1).filter_map(|piece| {
        let (mark, _) = piece.split_once(MARK_CLOSE)?;
        let (field, element) = mark.split_once('#').unwrap_or((mark, ""));
        Some((field.parse().ok()?, element.parse().ok()))
    })
}

fn shape(variant: &Variant, operand: &str) -> Shape {
    Shape::with(operand, &|part| {
        let inner = part.strip_prefix(MARK_OPEN)?.strip_suffix(MARK_CLOSE)?;
        let (field, element) = fields(part).next().filter(|_| !inner.contains(MARK_OPEN))?;
        let types = variant.values.get(field)?.types();
        let picked = types.iter().enumerate().filter(|(index, _)| element.is_none_or(|element| element == *index));
        let count = picked.map(|(_, ty)| ty.register_count()).sum();
        Some(if count > 1 { Shape::Vector(count) } else { Shape::Single })
    })
}

/// How many of the constants and sinks are the same; `None` if the shapes do not agree.
fn agreement(declared: &Shape, given: &Shape) -> Option<u32> {
    use Shape::{Address, List, Pair, Single, Sink, Small, Vector};
    match (declared, given) {
        (Address(declared), Address(given)) | (Pair(declared), Pair(given)) if declared.len() == given.len() => {
            declared.iter().zip(given).map(|(declared, given)| agreement(declared, given)).sum()
        }
        (Sink | Small(_), _) if declared == given => Some(1),
        // Brackets also group a constant expression.
        (Single | Small(_) | Vector(1), Single | Small(_) | Vector(1) | Sink | List) => Some(0),
        _ => (declared == given).then_some(0),
    }
}

/// How many constants and sinks a template shares with the operands given; `None` if they do not fit it.
pub(super) fn compare(variant: &Variant, template: &[String], given: &[Shape]) -> Option<u32> {
    let (template, given) = match template.split_last() {
        Some((last, fixed)) if last == MORE => (fixed, given.get(..fixed.len())?),
        _ => (template, Some(given).filter(|given| given.len() == template.len())?),
    };
    template.iter().zip(given).map(|(declared, given)| agreement(&shape(variant, declared), given)).sum()
}

fn field_access(variant: &Variant, index: usize) -> Access {
    let fields = variant.op.fields;
    match fields.get(index).map(|field| field.role) {
        Some(Role::Result) => Access::Written,
        Some(Role::Tied(_)) => Access::Updated,
        _ if fields.iter().any(|field| field.role == Role::Tied(index)) => Access::Updated,
        _ => Access::Read,
    }
}

/// What the variant does with each operand, by a template that fits them.
pub(super) fn stated_accesses(variant: &Variant, template: &[String], given: &[Shape]) -> Vec<Access> {
    let access = |index: usize| {
        let field = template.get(index).and_then(|operand| fields(operand).next());
        field.map_or(Access::Read, |(field, _)| field_access(variant, field))
    };
    (0..given.len()).map(access).collect()
}

/// What the variant does with each operand, by PTX's rule that results come first.
pub(super) fn usual_accesses(variant: &Variant, given: &[Shape]) -> Vec<Access> {
    let mut results =
        variant.fields().enumerate().filter(|(_, (field, value))| field.is_result() && !value.types().is_empty());
    let first = results.next().map_or(Access::Read, |(index, _)| field_access(variant, index));
    let access = |(index, shape): (usize, &Shape)| match shape {
        Shape::Address(_) => Access::Read,
        _ if index == 0 => first,
        _ => Access::Read,
    };
    given.iter().enumerate().map(access).collect()
}
