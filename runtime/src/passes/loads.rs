//! Finds loads that a promise of the IR lets LLVM move across a wait or a barrier.

use super::{
    finding::{Finding, FindingKind, Severity},
    harm::Judge,
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::Reader,
};
use melior::ir::{BlockLike, Value, operation::OperationLike};
use nvvm_model::{EffectSet, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

/// A load whose promise an op before it may break.
struct Suspect<'c, 'a> {
    op: Op<'c, 'a>,
    /// The id of the value that its address is an offset of.
    root: usize,
    invariant: bool,
    crossed: &'c str,
    /// What it crosses is a wait for another grid.
    follows_grid: bool,
}

/// One finding for each buffer: its first error, or else its first warning.
pub fn findings<'c>(function: Op<'c, '_>, reader: &Reader<'c>, judge: &Judge) -> Vec<Finding> {
    let suspects = suspects(function, reader);
    let written = if suspects.is_empty() { FxHashSet::default() } else { written_roots(function, reader) };
    let mut worst: Vec<(usize, Finding)> = Vec::new();
    for suspect in suspects {
        let finding = finding(&suspect, written.contains(&suspect.root), judge);
        match worst.iter_mut().find(|(root, _)| *root == suspect.root) {
            Some((_, known)) if known.severity == Severity::Warning && finding.severity == Severity::Error => {
                *known = finding
            }
            Some(_) => {}
            None => worst.push((suspect.root, finding)),
        }
    }
    worst.into_iter().map(|(_, finding)| finding).collect()
}

pub fn declared_effects<'c>(op: Op<'c, '_>, reader: &Reader<'c>) -> Option<EffectSet> {
    let of_assembly = reader.foreign_assembly(op).map(|assembly| assembly.effects);
    of_assembly.or_else(|| Some(reader.matched(op)?.effects())).or_else(|| Some(reader.intrinsic(op)?.effects))
}

fn suspects<'c: 'a, 'a>(function: Op<'c, 'a>, reader: &Reader<'c>) -> Vec<Suspect<'c, 'a>> {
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
    let mut suspects = Vec::new();
    for op in mlir::walk(function) {
        let effects = declared_effects(op, reader).unwrap_or(EffectSet::PURE);
        if effects.contains(EffectSet::writing(Resource::Memory)) {
            orderings += 1;
            last_ordering = if reader.foreign_assembly(op).is_some() { "assembly" } else { mlir::name(op) };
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
        let suspect = |crossed| Suspect { op, root, invariant, crossed, follows_grid: grid_wait.is_some() };
        suspects.extend(crossed.filter(|_| promised).map(suspect));
    }
    suspects
}

/// The pointers that anything but a load is given an offset of.
fn written_roots<'c>(function: Op<'c, '_>, reader: &Reader<'c>) -> FxHashSet<usize> {
    let is_declared_load = |op: Op<'c, '_>| {
        let is_known = reader.foreign_assembly(op).is_none_or(|assembly| assembly.unidentified() == 0);
        is_known && declared_effects(op, reader).is_some_and(|effects| effects.is_mergeable() && !effects.is_pure())
    };
    let only_reads = |op: &Op<'c, '_>| {
        dialects::is_offset(*op)
            || (dialects::accessed(*op).is_some() && op.result_count() == 1)
            || is_declared_load(*op)
    };
    let given = mlir::walk(function).filter(|op| !only_reads(op)).flat_map(mlir::operands);
    given.map(|pointer| mlir::value_id(dialects::pointer_root(pointer))).collect()
}

fn finding(
    &Suspect { op, invariant, crossed, follows_grid, .. }: &Suspect,
    is_written: bool,
    judge: &Judge,
) -> Finding {
    let (what, fix) = if invariant {
        ("an invariant load", "use a plain load")
    } else {
        ("a load through a `noalias` parameter", "drop `noalias`")
    };
    let danger = "LLVM may move it above that op, or reuse an earlier load, and miss what another thread or grid wrote";
    let fix = format!("{fix} if anything writes this memory while the kernel runs");
    let is_repeated = || judge.holds(op, |body, node, _| body.earlier_access(node).is_some());
    let harm = match () {
        () if follows_grid => Some("it can miss what the earlier grid wrote"),
        () if is_written && (invariant || is_repeated()) => Some("it can miss what this kernel's other threads wrote"),
        () => None,
    };
    Finding::new(FindingKind::StaleLoad, op, format!("{what} follows `{crossed}`"), danger, fix)
        .judged(harm.map(String::from))
}
