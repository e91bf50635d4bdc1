//! Gives IR from elsewhere the builders' own guards and flags.

use super::{
    describe::{Described, describe},
    repair::{self, set},
    stencils::Stencils,
    tags,
};
use crate::{
    build::{dialects, emit, value::type_of},
    expand,
    ffi::{
        Trash,
        mlir::{self, Ctx, Op},
    },
    read::{Guarded, Match, Reader},
};
use melior::ir::{BlockRef, Module, Value, ValueLike};
use nvvm_model::{
    Registry, Result,
    pipeline::Protection,
    plan::{Guards, Plan, quote},
};
use std::rc::Rc;

/// Adds the guards and flags that a module's ops and assembly need, replaces unsound ops, and marks
/// convergent functions. Gives how many things it changed, which is none the second time.
pub fn harden(module: &mut Module, registry: &Registry) -> Result<usize> {
    let (root, reader) = (module.as_operation(), Reader::for_one_pass(registry));
    harden_op(root, describe(root, &reader), &reader)
}

pub(super) fn harden_op<'c>(root: Op<'c, '_>, described: Described<'c, '_>, reader: &Reader<'c>) -> Result<usize> {
    let avoided = super::workarounds::apply(root, &described)?;
    let described = if avoided == 0 {
        described
    } else {
        reader.forget_ops();
        describe(root, reader)
    };
    let (mut changes, mut stencils) = (avoided + repair::apply(root, described, reader, true)?, Stencils::default());
    changes += expand::faulty(root)?;
    reader.forget_ops();
    changes += mend_ops(root, reader, None)?;
    for block in mlir::all_blocks(root) {
        for guarded in reader.guarded(block) {
            changes += usize::from(guard(block, &guarded, &mut stencils)?);
        }
    }
    Ok(changes + tags::add(root, reader)? + emit::declare_markers(root)?)
}

/// Takes every op's guards away, to measure what stock LLVM makes of the bare ops.
pub fn remove_guards(module: &mut Module, registry: &Registry) {
    let (mut trash, reader) = (Trash::default(), Reader::new(registry));
    for block in mlir::all_blocks(module.as_operation()) {
        reader.guarded(block).into_iter().for_each(|guarded| guarded.discard_guards(&mut trash));
    }
}

/// The repairs that both ways to PTX need: all but guards, and the marking of what is convergent.
pub fn mend<'c>(root: Op<'c, '_>, reader: &Reader<'c>, without: Option<Protection>) -> Result<usize> {
    Ok(repair::apply(root, describe(root, reader), reader, false)? + mend_ops(root, reader, without)?)
}

/// Gives assembly its flags, and replaces unsound forms.
fn mend_ops<'c>(root: Op<'c, '_>, reader: &Reader<'c>, without: Option<Protection>) -> Result<usize> {
    let (mut trash, mut stencils, mut changes) = (Trash::default(), Stencils::default(), 0);
    for block in mlir::all_blocks(root) {
        // Flags first: with them, assembly may turn out to be just what a builder writes.
        for op in Vec::from_iter(mlir::ops(block)) {
            let changed = (without != Some(Protection::Flags) && strengthen(op, reader)?)
                || (without != Some(Protection::SoundForms)
                    && (replace(block, op, reader, &mut stencils, &mut trash)?
                        || replace_call(op, reader, &mut trash)?));
            if changed {
                reader.forget(op);
                changes += 1;
            }
        }
    }
    Ok(changes)
}

fn strengthen<'c>(op: Op<'c, '_>, reader: &Reader<'c>) -> Result<bool> {
    // MLIR's own op for assembly has no place for any flag.
    let Some(assembly) = reader.foreign_assembly(op).filter(|own| own.dialect_op.is_none()) else { return Ok(false) };
    let missing = assembly.mending(mlir::attribute(op, "has_side_effects").is_some());
    if missing.side_effects {
        set(op, "has_side_effects", "unit")?;
    }
    if let Some(constraints) = &missing.constraints {
        set(op, "constraints", &quote(constraints))?;
    }
    Ok(missing.side_effects || missing.constraints.is_some())
}

fn replace<'c: 'a, 'a>(
    block: BlockRef<'c, 'a>,
    op: Op<'c, 'a>,
    reader: &Reader<'c>,
    stencils: &mut Stencils<'c, *const Match>,
    trash: &mut Trash,
) -> Result<bool> {
    let Some(found) = reader.matched(op).filter(|found| found.must_be_replaced(op)) else { return Ok(false) };
    let (variant, old) = (&found.variant, mlir::results(op));
    let inputs: Vec<Value> = (0..variant.values.len()).flat_map(|field| found.operand(op, field)).collect();
    let new = stencils.emit(Rc::as_ptr(&found), op, (block, Some(op)), &inputs, || {
        // The guards come afterwards, so that any that the old op had are not doubled.
        let mut plan = Plan::guarded(variant, Guards::NONE)?;
        let mut new = plan.outputs(variant);
        if let [packed] = old[..]
            && packed.r#type().to_string().starts_with("!llvm.struct")
            && new.iter().all(|id| plan.types[*id] != packed.r#type().to_string())
        {
            new = vec![plan.pack(&new, &packed.r#type().to_string())];
        }
        Ok((plan, new))
    })?;
    old.into_iter().zip(new).for_each(|(old, new)| mlir::replace_uses(old, new));
    trash.discard(op);
    Ok(true)
}

fn replace_call<'c>(op: Op<'c, '_>, reader: &Reader<'c>, trash: &mut Trash) -> Result<bool> {
    let Some(assembly) = reader.replacement(op) else { return Ok(false) };
    let mut attributes = vec![("asm_string", assembly.text), ("constraints", assembly.constraints)];
    attributes.extend(assembly.has_side_effects.then(|| ("has_side_effects", "unit".into())));
    trash.replace(op, dialects::INLINE_ASM, &emit::parse_attributes(Ctx::of(op), &attributes)?);
    Ok(true)
}

/// The kinds of guard, the side that they go on, and the type of the value that they may anchor.
type GuardKey = (Guards, usize, Option<usize>);

fn guard<'c: 'a, 'a>(
    block: BlockRef<'c, 'a>,
    guarded: &Guarded<'c, 'a>,
    stencils: &mut Stencils<'c, GuardKey>,
) -> Result<bool> {
    let op = guarded.op;
    let (before, after) = (guarded.missing(0), guarded.missing(1));
    let planned = |value: Option<Value>| Plan::with_inputs(value.iter().map(|one| one.r#type().to_string()).collect());
    let type_id = |value: Option<Value>| value.map(|value| mlir::type_id(value.r#type()));
    if before != Guards::NONE {
        let first = mlir::operands(op).first().copied();
        let anchored = stencils.emit((before, 0, type_id(first)), op, (block, Some(op)), first.as_slice(), || {
            let mut plan = planned(first);
            let anchored = plan.guard_before(before, first.map(|_| 0));
            Ok((plan, Vec::from_iter(anchored)))
        })?;
        anchored.into_iter().for_each(|anchored| mlir::set_operand(op, 0, anchored));
    }
    if after != Guards::NONE {
        let first = mlir::each_result(op).next();
        stencils.emit((after, 1, type_id(first)), op, (block, mlir::next(op)), first.as_slice(), || {
            let mut plan = planned(first);
            plan.guard_after(after, first.map(|result| (0, type_of(result).member())));
            Ok((plan, Vec::new()))
        })?;
    }
    Ok(before != Guards::NONE || after != Guards::NONE)
}
