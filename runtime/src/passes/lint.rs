//! Reports what the optimiser could break.

use super::{
    assembly,
    finding::{Finding, FindingKind},
    functions::{self, Unmarked},
    harm::Judge,
    loads, pending,
};
use crate::{
    build::{dialects, value::type_of},
    ffi::mlir::{self, Op},
    read::Reader,
};
use melior::ir::Module;
use nvvm_model::{
    EffectSet, Registry,
    hazard::Body,
    op::{Lack, Variant},
    plan::{Guard, Guards},
};
use rustc_hash::FxHashMap;

/// What [`lint`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lint {
    /// The hazards, in the order of the source.
    pub findings: Vec<Finding>,
    /// How many instructions of hand-written assembly match no definition, and so were not judged.
    pub unidentified: usize,
}

/// Looks for ops and assembly whose meaning the optimiser could change.
pub fn lint(module: &Module, registry: &Registry) -> Lint {
    lint_op(module.as_operation(), &Reader::for_one_pass(registry))
}

pub fn lint_op<'c>(root: Op<'c, '_>, reader: &Reader<'c>) -> Lint {
    let (mut suspects, mut missing) = (Vec::new(), FxHashMap::default());
    for guarded in mlir::all_blocks(root).into_iter().flat_map(|block| reader.guarded(block)) {
        let lacking = guarded.missing(1).iter().fold(guarded.missing(0), |all, guard| all.with(guard, true));
        missing.extend((lacking != Guards::NONE).then(|| (mlir::id(guarded.op), lacking)));
        suspects.extend((!dialects::is_pure(guarded.op)).then_some((guarded.op, lacking)));
    }
    let (judge, mut lint) = (Judge::new(root, reader, missing), Lint::default());
    for (op, lacking) in suspects {
        if let Some(assembly) = reader.foreign_assembly(op) {
            lint.unidentified += assembly.unidentified();
            lint.findings.extend(assembly::findings(op, &assembly, &judge));
            if lacking != Guards::NONE && assembly.effects.needs_side_effects() {
                lint.findings.push(missing_guards(op, lacking, &assembly.subject(), &judge));
            }
        } else if let Some(found) = reader.matched(op) {
            if found.must_be_replaced(op) && found.respelled().is_none() {
                let lacks_memory = found.variant.lacks(&found.variant.op.lowerings[found.lowering], Lack::Memory);
                lint.findings.push(unsound_op(op, mlir::name(op), &found.variant, lacks_memory, &judge));
            } else if lacking != Guards::NONE {
                lint.findings.push(missing_guards(op, lacking, found.variant.op.name, &judge));
            }
        } else if let Some(known) = reader.intrinsic(op) {
            let (variant, name) = (&known.variants[0], dialects::called_name(op).unwrap_or_default());
            if reader.replacement(op).is_some() {
                lint.findings.push(unsound_op(op, &name, variant, false, &judge));
            } else if lacking != Guards::NONE {
                lint.findings.push(missing_guards(op, lacking, &name, &judge));
            }
        } else if dialects::is_function(op) {
            lint.findings.extend(loads::findings(op, reader, &judge));
        }
    }
    lint.findings.extend(functions::unmarked(root, reader).iter().map(|unmarked| non_convergent(unmarked, &judge)));
    lint.findings.extend(pending::findings(root, reader, reader.registry(), &judge));
    lint.findings.sort_by_key(|finding| finding.location.as_ref().map(|place| (place.line, place.column)));
    lint
}

fn missing_guards(op: Op, missing: Guards, subject: &str, judge: &Judge) -> Finding {
    let names: Vec<&str> = missing.iter().map(Guard::name).collect();
    let dangers: Vec<&str> = missing.iter().map(Guard::danger).collect();
    let message = format!("`{subject}` lacks its {} guard", names.join(" and "));
    let fix = "build it through nvvm-ops, or run `--harden`".into();
    // The weak flags of assembly are another finding's.
    let may_move = missing.has(Guard::Memory) || missing.has(Guard::Anchor);
    let harm = judge.harm(op, if may_move { Body::harm } else { Body::lane_harm });
    Finding::new(FindingKind::MissingGuard, op, message, &dangers.join("; "), fix).judged(harm)
}

fn unsound_op(op: Op, subject: &str, variant: &Variant, lacks_memory: bool, judge: &Judge) -> Finding {
    let effects = variant.effects();
    let message = format!("`{subject}` is unsound in this form, for an op that is `{effects}`");
    let danger = "MLIR or LLVM may merge it, move it, or write another instruction than it names";
    let fix = format!("use the `{}` builder, or run `--harden`", variant.op.rust_name);
    let finding = Finding::new(FindingKind::UnsoundOp, op, message, danger, fix);
    if effects == EffectSet::VOLATILE || lacks_memory {
        finding.judged(judge.harm(op, Body::harm))
    } else if effects.contains(EffectSet::PARTIAL) {
        let is_conditional = judge.holds(op, |body, node, _| body.nodes[node].block != 0);
        finding.judged(is_conditional.then(|| "it can run ahead of the test that guards it".into()))
    } else if effects.is_pure() && mlir::each_result(op).any(|result| type_of(result).space().is_some()) {
        let is_result = |pointer| mlir::defining_op(dialects::pointer_root(pointer)) == Some(op);
        let function = std::iter::successors(Some(op), |op| mlir::parent(*op)).find(|op| dialects::is_function(*op));
        let is_accessed = function.into_iter().flat_map(mlir::walk).filter_map(dialects::accessed).any(is_result);
        finding
            .judged(is_accessed.then(|| "LLVM takes an access through its result to miss the operand's memory".into()))
    } else {
        // The form gives another instruction, wherever it stands.
        finding
    }
}

fn non_convergent<'c>(Unmarked { function, calls }: &Unmarked<'c, '_>, judge: &Judge<'_, 'c, '_>) -> Finding {
    let name = mlir::text_of(*function, "sym_name").unwrap_or_default();
    let message = format!("`{name}` runs a convergent op, but is not convergent");
    let danger = "LLVM may copy a call to it into both arms of a lane test";
    let fix = "mark it `convergent`, or run `--harden`".into();
    let copied = calls.iter().find(|call| judge.copies_call(**call));
    Finding::new(FindingKind::NonConvergentFunction, *function, message, danger, fix)
        .judged(copied.map(|call| format!("it can copy {}", judge.name(*call))))
}
