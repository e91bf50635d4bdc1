//! Takes back what an earlier optimiser concluded of a function's parameters from an op that hid its effects.

use super::{edges::edges, loads::declared_effects};
use crate::{
    build::dialects,
    ffi::mlir::{self, Ctx, Op},
    read::Reader,
};
use melior::ir::{Attribute, BlockLike, attribute::ArrayAttribute};
use nvvm_model::{
    EffectSet,
    hazard::{PARAMETER_PROMISES, broken_promises},
};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn has_promises(function: Op) -> bool {
    let has_one = |own: &String| PARAMETER_PROMISES.iter().any(|promise| own.contains(promise));
    dialects::parameter_attributes(function).iter().any(has_one)
}

/// `tainted_calls` has the ids of the calls to functions that hid their effects. Gives whether it changed anything.
pub fn withdraw<'c>(function: Op<'c, '_>, tainted_calls: &FxHashSet<usize>, reader: &Reader<'c>) -> bool {
    let printed = dialects::parameter_attributes(function);
    let listed = mlir::attribute(function, "arg_attrs").and_then(|list| ArrayAttribute::try_from(list).ok());
    let entry = mlir::own_blocks(function).first().copied().filter(|_| has_promises(function));
    let (Some(listed), Some(entry)) = (listed, entry) else { return false };

    let effects = |op: Op<'c, '_>| match tainted_calls.contains(&mlir::id(op)) {
        true => EffectSet::UNKNOWN,
        false => declared_effects(op, reader).unwrap_or(EffectSet::PURE),
    };
    let uses = |op| {
        let effects = effects(op);
        mlir::operands(op).into_iter().map(move |operand| (mlir::value_id(operand), effects))
    };
    let sources = sources(function);
    let broken =
        broken_promises(&Vec::from_iter(mlir::walk(function).flat_map(uses)), dialects::is_kernel(function), |id| {
            sources.get(&id).cloned().unwrap_or_default()
        });

    let context = Ctx::of(function);
    let mended = |index: usize| {
        let (own, parameter) = (listed.element(index).ok()?, entry.argument(index).ok()?);
        // Without its `readonly`, a tensor map that is passed by value would be copied to the stack.
        let promises = broken.get(&mlir::value_id(parameter.into())).filter(|_| !printed[index].contains("llvm.byval"));
        let is_false =
            |name: &str| promises.zip(name.strip_prefix("llvm.")).is_some_and(|(all, one)| all.contains(&one));
        Some(context.dictionary_without(own, is_false))
    };
    let Some(mended) = (0..listed.len()).map(mended).collect::<Option<Vec<Attribute>>>() else { return false };
    let mended = context.array(&mended);
    mlir::set_attribute(function, "arg_attrs", mended);
    mended != listed.into()
}

/// The values that each value is worked out from, by their ids. What is loaded through a pointer is not.
fn sources(function: Op) -> FxHashMap<usize, Vec<usize>> {
    let mut sources = FxHashMap::<usize, Vec<usize>>::default();
    for op in mlir::walk(function).filter(|op| dialects::accessed(*op).is_none()) {
        let operands = Vec::from_iter(mlir::operands(op).into_iter().map(mlir::value_id));
        match edges(op) {
            None => {
                mlir::each_result(op).for_each(|own| sources.entry(mlir::value_id(own)).or_default().extend(&operands))
            }
            Some(edges) => {
                for edge in edges {
                    for (value, operand) in edge.values.into_iter().zip(operands.iter().skip(edge.first_operand)) {
                        sources.entry(mlir::value_id(value)).or_default().push(*operand);
                    }
                }
            }
        }
    }
    sources
}
