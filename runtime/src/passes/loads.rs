//! Finds loads that a promise of the IR lets LLVM move across a wait or a barrier.

use super::finding::{Finding, FindingKind};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::Reader,
};
use melior::ir::{BlockLike, Value, operation::OperationLike};
use nvvm_model::{EffectSet, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn findings<'c>(function: Op<'c, '_>, reader: &Reader<'c>) -> Vec<Finding> {
    let Some(entry) = mlir::own_blocks(function).first().copied() else { return Vec::new() };
    let parameters = dialects::parameter_attributes(function)
        .into_iter()
        .enumerate()
        .filter(|(_, attributes)| attributes.contains("llvm.noalias"));
    let noalias: FxHashSet<usize> =
        parameters.filter_map(|(index, _)| Some(mlir::value_id(entry.argument(index).ok()?.into()))).collect();
    // How many ordering ops came before each pointer was first read, and each root first written.
    let (mut first_read, mut first_written) = (FxHashMap::default(), FxHashMap::default());
    let (mut orderings, mut last_ordering, mut grid_wait) = (0, "", None);
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for op in mlir::walk(function) {
        let found = reader.matched(op);
        let assembly = reader.foreign_assembly(op);
        let effects = assembly
            .as_ref()
            .map(|assembly| assembly.effects)
            .or(found.as_ref().map(|found| found.variant.effects()))
            .unwrap_or(EffectSet::PURE);
        if effects.contains(EffectSet::writing(Resource::Memory)) {
            orderings += 1;
            last_ordering = if assembly.is_some() { "assembly" } else { mlir::name(op) };
            grid_wait = grid_wait.or(effects.reads(Resource::Grid).then_some(last_ordering));
        }
        let invariant = effects.contains(EffectSet::INVARIANT)
            || (dialects::accessed(op).is_some() && mlir::attribute(op, "invariant").is_some());
        let Some(pointer): Option<Value> =
            dialects::accessed(op).or_else(|| mlir::operands(op).first().copied().filter(|_| invariant))
        else {
            continue;
        };
        let root = mlir::value_id(dialects::pointer_root(pointer));
        if op.result_count() == 0 {
            first_written.entry(root).or_insert(orderings);
            continue;
        }
        let read_before = *first_read.entry(mlir::value_id(pointer)).or_insert(orderings) < orderings;
        let crossed = grid_wait
            .or((read_before || first_written.get(&root).is_some_and(|at| *at < orderings)).then_some(last_ordering));
        let promised = (invariant || noalias.contains(&root)) && mlir::attribute(op, "volatile_").is_none();
        if let Some(crossed) = crossed.filter(|_| promised && reported.insert(root)) {
            let (what, fix) = if invariant {
                ("an invariant load", "use a plain load")
            } else {
                ("a load through a `noalias` parameter", "drop `noalias`")
            };
            let danger =
                "LLVM may move it above that op, or reuse an earlier load, and miss what another thread or grid wrote";
            findings.push(Finding::new(
                FindingKind::StaleLoad,
                op,
                format!("{what} follows `{crossed}`"),
                danger,
                format!("{fix} if anything writes this memory while the kernel runs"),
            ));
        }
    }
    findings
}
