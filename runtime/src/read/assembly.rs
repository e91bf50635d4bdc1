//! Reads inline assembly: as a builder wrote it, or as anyone did.

use super::{Match, Reader, observed::Observed};
use crate::{
    build::dialects,
    ffi::mlir::{self, Ctx, Op},
};
use nvvm_analysis::description::without_offsets;
use nvvm_model::{
    op::{Candidate, Expr, Form, Role, Value, Variant, instruction_name, literal_pieces},
    plan::{Guards, Plan},
    recognise::{InlineAssembly, Vocabulary},
};
use std::{ops::Deref, rc::Rc};

const MAX_STEPS: usize = 50_000;

/// Finds the variant whose lowering is exactly this assembly, flags and all.
pub(super) fn read(observed: &Observed, (op, lowering): Candidate) -> Option<Match> {
    descend(observed, &mut Variant::unknown(op), lowering, 0, &mut { MAX_STEPS })
}

fn descend(
    observed: &Observed,
    variant: &mut Variant,
    lowering: usize,
    index: usize,
    steps_left: &mut usize,
) -> Option<Match> {
    *steps_left = steps_left.checked_sub(1)?;
    let Form::Asm { text: template, .. } = &variant.op.lowerings[lowering].form else { return None };
    let text = variant.text(template);
    let mut pieces = literal_pieces(&text);
    let rest = observed.text.strip_prefix(pieces.next()?)?;
    pieces.try_fold(rest, |rest, piece| Some(&rest[rest.find(piece)? + piece.len()..]))?;
    // An undecided part can stand for anything, so `ld` would be searched to its end for each `ld.relaxed`.
    if index == 0 && !Vocabulary::new(variant.op, template).may_spell(instruction_name(observed.text)) {
        return None;
    }
    if variant.holds(&variant.op.lowerings[lowering].when) == Some(false) || variant.check_constraints().is_err() {
        return None;
    }
    let Some(field) = variant.op.fields.get(index) else { return finish(observed, variant, lowering) };
    let options = match field.role {
        // Any values at all: the registers themselves.
        Role::Operand if field.ty == Expr::Word("any") && field.is_variadic() => {
            vec![Value::regs(index, observed.operands.iter().copied())]
        }
        Role::Operand | Role::Result | Role::Tied(_) => variant.options(index),
        _ => observed.attribute_options(variant, index),
    };
    let found = options.into_iter().find_map(|option| {
        variant.values[index] = option;
        variant.complete(index);
        let refusal = variant.check_field(index).err();
        // A tie may hold more registers than values.
        let tolerated = refusal.is_none() || field.ty == Expr::Word("any");
        tolerated.then(|| descend(observed, variant, lowering, index + 1, steps_left))?
    });
    variant.values[index] = Value::Unknown;
    found
}

fn finish(observed: &Observed, variant: &Variant, lowering: usize) -> Option<Match> {
    if variant.values.iter().flat_map(Value::types).any(|ty| !ty.fits_registers()) {
        return None;
    }
    let plan = Plan::lowered(variant, &variant.op.lowerings[lowering].form, Guards::NONE);
    let main = &plan.steps[plan.main];
    let same_attributes = ["asm_string", "constraints", "has_side_effects"].iter().all(|name| {
        let own =
            main.attributes.iter().find(|(own, _)| own == name).and_then(|(_, text)| observed.context.attribute(text));
        own == observed.attribute(name)
    });
    let same_operands =
        main.operands.iter().map(|id| plan.types[*id].clone()).eq(observed.operands.iter().map(|ty| ty.mlir()));
    if !same_attributes || !same_operands {
        return None;
    }
    let mut origins = vec![None; plan.inputs];
    for (position, &register) in main.operands.iter().enumerate().rev() {
        let (mut value, mut conversions) = (register, 0);
        while let Some(step) = plan.steps.iter().find(|step| step.results.contains(&value)) {
            (value, conversions) = (*step.operands.first()?, conversions + 1);
        }
        origins[value] = Some((position, conversions));
    }
    let sources = plan.fields.iter().map(|ids| ids.iter().filter_map(|id| *origins.get(*id)?).collect()).collect();
    Some(Match::new(variant.clone(), lowering, sources))
}

/// Equal for two pieces of assembly that differ only in the offsets of their addresses.
pub(super) fn text_id(op: Op) -> usize {
    let Some(attribute) = mlir::attribute(op, "asm_string") else { return 0 };
    match mlir::text(attribute).filter(|text| text.contains('+')) {
        Some(text) => mlir::identifier(Ctx::of(op).identifier(&without_offsets(&text))).as_ptr().addr(),
        None => mlir::attribute_id(attribute),
    }
}

/// Assembly that somebody wrote by hand.
pub struct Assembly {
    pub(super) known: Rc<InlineAssembly>,
    /// The dialect's own op for assembly, if the text is in that and not in `llvm.inline_asm`.
    pub dialect_op: Option<Rc<Match>>,
}

impl Deref for Assembly {
    type Target = InlineAssembly;

    fn deref(&self) -> &InlineAssembly {
        &self.known
    }
}

impl<'c> Reader<'c> {
    /// The assembly that `op` holds, unless it is just what the builder of a declared op writes.
    pub(crate) fn foreign_assembly(&self, op: Op<'c, '_>) -> Option<Assembly> {
        let name = mlir::name(op);
        if name != dialects::INLINE_ASM && !self.registry.lowerings().dialect.get(name)?.take_text {
            return None;
        }
        let dialect_op = self.matched(op);
        if dialect_op.as_ref().is_some_and(|found| !found.variant.op.takes_text()) {
            return None;
        }
        let written = || [text_id(op), mlir::attribute(op, "constraints").map_or(0, mlir::attribute_id)];
        let key = dialect_op.as_ref().map_or_else(written, |found| [Rc::as_ptr(found).addr(), 0]);
        if let Some(known) = self.judged.borrow().get(&key) {
            return Some(Assembly { known: known.clone(), dialect_op });
        }
        let known = Rc::new(match &dialect_op {
            Some(found) => self.registry.given_assembly(&found.variant)?,
            None => {
                let constraints = mlir::text_of(op, "constraints").unwrap_or_default();
                self.registry.inline_assembly(&mlir::text_of(op, "asm_string")?, &constraints)
            }
        });
        self.judged.borrow_mut().insert(key, known.clone());
        Some(Assembly { known, dialect_op })
    }
}
