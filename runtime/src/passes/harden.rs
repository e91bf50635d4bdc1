//! Gives IR from elsewhere the builders' own guards and flags.

use super::{assembly::missing_flags, functions, tags};
use crate::{
    build::{
        emit::{self, emit_once},
        value::type_of,
    },
    ffi::{
        Trash,
        mlir::{self, Ctx, Op},
    },
    read::{Guarded, Reader},
};
use melior::ir::{BlockRef, Module, Value, ValueLike, operation::OperationLike};
use nvvm_model::{
    Registry, Result,
    pipeline::Protection,
    plan::{Guards, Plan, quote},
};

/// Adds the guards and flags that a module's ops and assembly need, replaces unsound ops, and marks
/// convergent functions. Gives how many things it changed, which is none the second time.
pub fn harden(module: &mut Module, registry: &Registry) -> Result<usize> {
    harden_op(module.as_operation(), &Reader::for_one_pass(registry))
}

pub fn harden_op<'c>(root: Op<'c, '_>, reader: &Reader<'c>) -> Result<usize> {
    let mut changes = mend(root, reader, None)?;
    for block in mlir::all_blocks(root) {
        for guarded in reader.guarded(block) {
            changes += usize::from(guard(block, &guarded)?);
        }
    }
    for functions::Unmarked { function, calls } in functions::unmarked(root, reader) {
        calls.into_iter().chain([function]).try_for_each(|op| set(op, "convergent", "unit"))?;
        functions::keep_private(function)?;
        changes += 1;
    }
    for call in functions::exposed_calls(root, reader) {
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

/// The repairs that both ways to PTX need: assembly gets its flags, and unsound forms are replaced.
pub fn mend<'c>(root: Op<'c, '_>, reader: &Reader<'c>, without: Option<Protection>) -> Result<usize> {
    let (mut trash, mut changes) = (Trash::default(), 0);
    for block in mlir::all_blocks(root) {
        // Flags first: with them, assembly may turn out to be just what a builder writes.
        for op in Vec::from_iter(mlir::ops(block)) {
            let changed = (without != Some(Protection::Flags) && strengthen(op, reader)?)
                || (without != Some(Protection::SoundForms) && replace(block, op, reader, &mut trash)?);
            if changed {
                reader.forget(op);
                changes += 1;
            }
        }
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
    trash: &mut Trash,
) -> Result<bool> {
    let Some(found) = reader.matched(op).filter(|found| found.must_be_replaced(op)) else { return Ok(false) };
    let variant = &found.variant;
    // The guards come afterwards, so that any that the old op had are not doubled.
    let mut plan = Plan::guarded(variant, Guards::NONE)?;
    let old = mlir::results(op);
    let mut new = plan.outputs(variant);
    if let [packed] = old[..]
        && packed.r#type().to_string().starts_with("!llvm.struct")
        && new.iter().all(|id| plan.types[*id] != packed.r#type().to_string())
    {
        new = vec![plan.pack(&new, &packed.r#type().to_string())];
    }
    let inputs: Vec<Value> = (0..variant.values.len()).flat_map(|field| found.operand(op, field)).collect();
    let values = emit_once(Ctx::of(op), &plan, (block, Some(op)), op.location(), &inputs)?;
    old.iter().zip(new).for_each(|(old, new)| mlir::replace_uses(*old, values[new]));
    trash.discard(op);
    Ok(true)
}

fn guard<'c: 'a, 'a>(block: BlockRef<'c, 'a>, guarded: &Guarded<'c, 'a>) -> Result<bool> {
    let op = guarded.op;
    let (before, after) = (guarded.missing(0), guarded.missing(1));
    let planned = |value: &[Value]| Plan::with_inputs(value.iter().map(|value| value.r#type().to_string()).collect());
    if before != Guards::NONE {
        let first: Vec<Value> = mlir::operands(op).into_iter().take(1).collect();
        let mut plan = planned(&first);
        let anchored = plan.guard_before(before, first.first().map(|_| 0));
        let values = emit_once(Ctx::of(op), &plan, (block, Some(op)), op.location(), &first)?;
        anchored.into_iter().for_each(|anchored| mlir::set_operand(op, 0, values[anchored]));
    }
    if after != Guards::NONE {
        let first: Vec<Value> = mlir::results(op).into_iter().take(1).collect();
        let mut plan = planned(&first);
        plan.guard_after(after, first.first().map(|result| (0, type_of(*result).member())));
        emit_once(Ctx::of(op), &plan, (block, mlir::next(op)), op.location(), &first)?;
    }
    Ok(before != Guards::NONE || after != Guards::NONE)
}
