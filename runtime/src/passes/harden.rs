//! Gives IR from elsewhere the builders' own guards and flags.

use super::{assembly::missing_flags, functions, promises, stencils::Stencils, tags};
use crate::{
    build::{dialects, emit, scope, value::type_of},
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
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Adds the guards and flags that a module's ops and assembly need, replaces unsound ops, and marks
/// convergent functions. Gives how many things it changed, which is none the second time.
pub fn harden(module: &mut Module, registry: &Registry) -> Result<usize> {
    harden_op(module.as_operation(), &Reader::for_one_pass(registry))
}

pub fn harden_op<'c>(root: Op<'c, '_>, reader: &Reader<'c>) -> Result<usize> {
    let (mut changes, mut stencils) = (mend(root, reader, None)?, Stencils::default());
    for block in mlir::all_blocks(root) {
        for guarded in reader.guarded(block) {
            changes += usize::from(guard(block, &guarded, &mut stencils)?);
        }
    }
    for functions::Unmarked { function, calls } in functions::unmarked(root, reader) {
        calls.into_iter().chain([function]).try_for_each(|op| set(op, "convergent", "unit"))?;
        functions::keep_private(function)?;
        changes += 1;
    }
    for call in functions::exposed_calls(root, reader).into_iter().chain(functions::blind_calls(root)) {
        set(call, "convergent", "unit")?;
        changes += 1;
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

/// The repairs that both ways to PTX need: assembly gets its flags, unsound forms are replaced, and the functions
/// around them lose their false promises.
pub fn mend<'c>(root: Op<'c, '_>, reader: &Reader<'c>, without: Option<Protection>) -> Result<usize> {
    let (mut trash, mut stencils, mut changes) = (Trash::default(), Stencils::default(), 0);
    let (mut mended, mut functions) = (FxHashSet::default(), FxHashMap::default());
    for block in mlir::all_blocks(root) {
        let function = scope::function_of(block);
        functions.extend(function.map(|function| (mlir::id(function), function)));
        // Flags first: with them, assembly may turn out to be just what a builder writes.
        for op in Vec::from_iter(mlir::ops(block)) {
            let changed = (without != Some(Protection::Flags) && strengthen(op, reader)?)
                || (without != Some(Protection::SoundForms)
                    && (replace(block, op, reader, &mut stencils, &mut trash)?
                        || replace_call(op, reader, &mut trash)?));
            if changed {
                reader.forget(op);
                mended.extend(function.map(mlir::id));
                changes += 1;
            }
        }
    }
    if functions.into_values().any(promises::can_carry) {
        changes += promises::withdraw(root, &mended, reader);
    }
    Ok(changes + super::pending::mend(root, reader)?)
}

fn set(op: Op, name: &str, text: &str) -> Result<()> {
    mlir::set_attribute(op, name, emit::parse_attribute(Ctx::of(op), text)?);
    Ok(())
}

fn strengthen<'c>(op: Op<'c, '_>, reader: &Reader<'c>) -> Result<bool> {
    let Some(missing) = reader.foreign_assembly(op).map(|assembly| missing_flags(op, &assembly)) else {
        return Ok(false);
    };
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
