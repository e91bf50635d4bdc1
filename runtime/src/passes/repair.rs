//! Applies to MLIR the repairs that the rules call for.

use super::{
    describe::{Described, Origin},
    pin,
};
use crate::{
    build::{dialects, emit},
    ffi::mlir::{self, Ctx, Op},
    read::Reader,
};
use melior::ir::{Attribute, attribute::ArrayAttribute, operation::OperationLike};
use nvvm_analysis::{Repair, description::Site};
use nvvm_model::Result;

/// The promises that the LLVM dialect has no attribute for, and lists by name.
const PASSED_THROUGH: [&str; 2] = ["speculatable", "nosync"];

/// Gives how many things it changed. Only a stock pipeline needs functions and calls to be marked convergent.
pub(super) fn apply<'c>(
    root: Op<'c, '_>,
    described: Described<'c, '_>,
    reader: &Reader<'c>,
    is_for_stock: bool,
) -> Result<usize> {
    let Described { analysis, origins } = described;
    let (mut changes, mut pins, mut carried) = (0, Vec::new(), Vec::new());
    let remove = |site, name: &str| {
        mlir::remove_attribute(origins.op(site), name);
        reader.forget(origins.op(site));
        true
    };
    for repair in analysis.repairs() {
        changes += usize::from(match repair {
            Repair::MarkConvergent(site) => is_for_stock && mark_convergent(origins.op(site)).map(|()| true)?,
            Repair::DropPromises(site) => drop_promises(origins.op(site)),
            Repair::DropFromParameter { function, parameter, name } => {
                drop_from_parameter(origins.op(Site::whole(function)), parameter, name)
            }
            Repair::DropInvariant(site) => remove(site, "invariant"),
            Repair::DropScopes(site) => remove(site, "alias_scopes"),
            Repair::KeepInBlock(site) => is_for_stock && add_empty_assembly(origins.op(site)).map(|()| true)?,
            Repair::Pin { user, operand } => {
                pins.push((origins.op(user), operand));
                false
            }
            Repair::CarryLanes(phi) => {
                carried.extend(if let Origin::Value(value) = origins.of(phi) {
                    Some(mlir::value_id(value))
                } else {
                    None
                });
                false
            }
        });
    }
    Ok(changes + pin::pin_reads(&pins)? + pin::carry_lanes(root, &carried.into_iter().collect())?)
}

pub fn set(op: Op, name: &str, text: &str) -> Result<()> {
    mlir::set_attribute(op, name, emit::parse_attribute(Ctx::of(op), text)?);
    Ok(())
}

/// A private `func.func` would otherwise be exported, and stay in the PTX after it is inlined.
pub fn keep_private(function: Op) -> Result<()> {
    let is_private = mlir::name(function) == dialects::FUNC_FUNCTION
        && mlir::text_of(function, "sym_visibility").is_some_and(|visibility| visibility == "private")
        && !mlir::own_blocks(function).is_empty();
    if is_private && !dialects::is_kernel(function) && mlir::attribute(function, "llvm.linkage").is_none() {
        set(function, "llvm.linkage", "#llvm.linkage<internal>")?;
    }
    Ok(())
}

fn add_empty_assembly(after: Op) -> Result<()> {
    let empty = [("asm_string", "\"\"".into()), ("constraints", "\"\"".into()), ("has_side_effects", "unit".into())];
    let attributes = emit::parse_attributes(Ctx::of(after), &empty)?;
    if let Some(block) = mlir::block_of(after) {
        mlir::insert(
            (block, mlir::next(after)),
            mlir::create(after.location(), dialects::INLINE_ASM, &[], &attributes, &[]),
        );
    }
    Ok(())
}

fn mark_convergent(op: Op) -> Result<()> {
    keep_private(op)?;
    set(op, "convergent", "unit")
}

fn items<'c>(op: Op<'c, '_>, name: &str) -> Vec<Attribute<'c>> {
    let list = mlir::attribute(op, name).and_then(|list| ArrayAttribute::try_from(list).ok());
    list.into_iter().flat_map(|list| (0..list.len()).filter_map(move |at| list.element(at).ok())).collect()
}

pub(super) fn drop_promises(op: Op) -> bool {
    let limits_memory = mlir::attribute(op, "memory_effects").is_some();
    mlir::remove_attribute(op, "memory_effects");
    let is_false = |entry: &Attribute| mlir::text(*entry).is_some_and(|name| PASSED_THROUGH.contains(&&*name));
    let (false_ones, kept): (Vec<Attribute>, Vec<Attribute>) = items(op, "passthrough").into_iter().partition(is_false);
    if !false_ones.is_empty() {
        mlir::set_attribute(op, "passthrough", Ctx::of(op).array(&kept));
    }
    limits_memory || !false_ones.is_empty()
}

pub(super) fn drop_from_parameter(function: Op, parameter: usize, name: &str) -> bool {
    let (context, mut all) = (Ctx::of(function), items(function, "arg_attrs"));
    let Some(own) = all.get_mut(parameter) else { return false };
    *own = context.dictionary_without(*own, |key| key.strip_prefix("llvm.") == Some(name));
    mlir::set_attribute(function, "arg_attrs", context.array(&all));
    true
}
