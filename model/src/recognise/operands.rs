//! Holds an instruction's operands against those of a definition, and tells which it writes.

use super::index::Spelling;
use crate::{
    assembly::{self, Instruction, Shape},
    op::{Form, Lowering, MARK_CLOSE, MARK_OPEN, Role, Variant},
};

/// Ends a definition's operands, and stands for any more.
const MORE: &str = "..";
/// Starts an operand whose old value the instruction does not read.
const ONLY_WRITTEN: char = '=';

/// What an instruction does with the registers of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Written,
    /// Read, and then written.
    Updated,
    Unknown,
}

impl Access {
    /// What is sure when it is one or the other.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Written, Self::Updated) | (Self::Updated, Self::Written) => Self::Written,
            _ => Self::Unknown,
        }
    }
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

pub(super) struct Comparison {
    pub fit: Fit,
    /// How many constants and sinks are the same.
    pub equal: u32,
    pub accesses: Vec<Access>,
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
        let count = picked.map(|(_, ty)| ty.constraints().len()).sum();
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

fn field_access(variant: &Variant, index: usize) -> Access {
    let fields = variant.op.fields;
    match fields.get(index).map(|field| field.role) {
        Some(Role::Result) => Access::Written,
        Some(Role::Tied(_)) => Access::Updated,
        _ if fields.iter().any(|field| field.role == Role::Tied(index)) => Access::Updated,
        _ => Access::Read,
    }
}

/// Holds the operands given against a template's, and gives `fit` if they agree.
fn against(variant: &Variant, template: &[String], given: &[Shape], fit: Fit) -> Option<Comparison> {
    let (template, stated) = match template.split_last() {
        Some((last, fixed)) if last == MORE => (fixed, given.get(..fixed.len())?),
        _ => (template, Some(given).filter(|given| given.len() == template.len())?),
    };
    let agreements = template
        .iter()
        .zip(stated)
        .map(|(declared, given)| agreement(&shape(variant, declared.trim_start_matches(ONLY_WRITTEN)), given));
    let access = |index: usize| match template.get(index).map(|operand| (operand, fields(operand).next())) {
        Some((operand, _)) if operand.starts_with(ONLY_WRITTEN) => Access::Written,
        Some((_, Some((field, _)))) => field_access(variant, field),
        // It may be a register that passes a value between the variant's instructions.
        Some((_, None)) if fit == Fit::Part => Access::Unknown,
        _ => Access::Read,
    };
    Some(Comparison { fit, equal: agreements.sum::<Option<u32>>()?, accesses: (0..given.len()).map(access).collect() })
}

/// With no template to go by, this follows PTX's rule that the result comes first.
fn by_rule(variant: &Variant, given: &[Shape], fit: Fit) -> Comparison {
    let fields = variant.fields().enumerate();
    let mut results = fields.filter(|(_, (field, value))| field.is_result() && !value.types().is_empty());
    let first = results.next().map(|(index, _)| field_access(variant, index));
    let rest = if fit == Fit::Unstated && results.next().is_none() { Access::Read } else { Access::Unknown };
    let accesses = (0..given.len()).map(|index| first.filter(|_| index == 0).unwrap_or(rest)).collect();
    Comparison { fit, equal: 0, accesses }
}

/// Holds the operands given against those of a whole variant.
pub(super) fn compare(spelling: &Spelling, variant: &Variant, given: &[Shape]) -> Comparison {
    if spelling.is_spelt {
        let text = variant.text(spelling.template);
        let Some((_, operands)) = text.trim().split_once(' ') else { return by_rule(variant, given, Fit::Unstated) };
        let stated = against(variant, &assembly::operands(operands), given, Fit::Right);
        return stated.unwrap_or_else(|| by_rule(variant, given, Fit::Wrong));
    }
    let assembly = |lowering: &Lowering| match lowering.form {
        Form::Asm { text, .. } => Some(assembly::instructions(&variant.text(&text))),
        _ => None,
    };
    let name = variant.ptx();
    let fitting = |instructions: &[Instruction]| {
        let fit = if instructions.len() == 1 { Fit::Right } else { Fit::Part };
        let mut named = instructions.iter().filter(|instruction| instruction.name == name);
        named.find_map(|instruction| against(variant, &instruction.operands, given, fit))
    };
    match variant.lowering().and_then(assembly) {
        Some(own) => fitting(&own).unwrap_or_else(|| by_rule(variant, given, Fit::Wrong)),
        // LLVM writes this variant, but the assembly of the op's other variants may show its operands.
        None => {
            let mut others = variant.op.lowerings.iter().filter_map(assembly).filter(|other| other.len() == 1);
            others.find_map(|other| fitting(&other)).unwrap_or_else(|| by_rule(variant, given, Fit::Unstated))
        }
    }
}
