//! What can be wrong with hand-written assembly. The model judges the text; this words what it finds.

use super::{
    finding::{Finding, FindingKind},
    harm::Judge,
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::Assembly,
};
use melior::ir::{BlockLike, RegionLike, operation::OperationLike};
use nvvm_model::{
    Error, ErrorKind, Resource, Target,
    hazard::{Body, Kind},
    op::{Variant, VersionWindow},
    recognise::{Fault, FaultKind, Mending, NamedValues, Overlap},
};

/// The flags that an `llvm.inline_asm` lacks. The dialect's own op for assembly has no place for any.
pub fn missing_flags(op: Op, assembly: &Assembly) -> Mending {
    match assembly.dialect_op {
        Some(_) => Mending::default(),
        None => assembly.mending(mlir::attribute(op, "has_side_effects").is_some()),
    }
}

/// What keeps the assembly from being compiled. It also narrows the window of PTX versions.
pub fn errors(assembly: &Assembly, target: Option<Target>, versions: &mut VersionWindow) -> Vec<Error> {
    let refusal = target.and_then(|target| assembly.admit(versions, target).err());
    percent_fault(assembly).into_iter().chain(assembly.faults.iter().map(Fault::error)).chain(refusal).collect()
}

/// The dialect's own op turns every `%` into `$`, after which LLVM aborts on a register's name.
fn percent_fault(assembly: &Assembly) -> Option<Error> {
    let op = assembly.dialect_op.as_ref()?.variant.op.name;
    let register = assembly.instructions.iter().find_map(|found| found.instruction.registers().next())?;
    let message = format!("MLIR rewrites `{register}` in `{op}` to an operand, and LLVM then aborts");
    Some(Error::new(ErrorKind::Argument, message).with_help("use the register's own op, or `llvm.inline_asm`"))
}

pub fn findings(op: Op, assembly: &Assembly, judge: &Judge) -> Vec<Finding> {
    let faults = assembly.faults.iter().map(|fault| {
        let kind = match fault.kind {
            FaultKind::ReadsOutput => FindingKind::UnsetOutput,
            FaultKind::WritesInput => FindingKind::ResultAsInput,
        };
        Finding::new(kind, op, fault.message(), fault.danger(), fault.fix())
    });
    let weak = weak_flags(op, assembly).map(|finding| finding.judged(judge.harm(op, Body::memory_harm)));
    let mut findings: Vec<Finding> = weak.into_iter().chain(faults).collect();
    match &assembly.dialect_op {
        Some(found) => findings.extend(dialect_op_faults(op, &found.variant, assembly)),
        None => findings.extend(harmful_overlap(op, assembly).map(|overlap| missing_early_clobber(op, overlap, judge))),
    }
    findings
}

fn weak_flags(op: Op, assembly: &Assembly) -> Option<Finding> {
    let Mending { side_effects, memory_clobber, .. } = missing_flags(op, assembly);
    let effects = assembly.effects;
    let lacking = match (side_effects, memory_clobber) {
        // A pure instruction gets the flag only so that it never runs on operands that it is not meant for.
        _ if effects.is_pure() || !effects.needs_side_effects() => return None,
        (true, true) => "`has_side_effects` and a `~{memory}` clobber",
        (true, false) => "`has_side_effects`",
        (false, true) => "a `~{memory}` clobber",
        (false, false) => return None,
    };
    let danger = if !side_effects {
        "the optimiser may move loads and stores across it"
    } else if effects.reads(Resource::Carry) || effects.writes(Resource::Carry) {
        "LLVM cannot see the carry that passes between two pieces of assembly, and may reorder or delete one"
    } else {
        "the optimiser may merge two of it, move it, or delete it"
    };
    let message = format!("assembly with `{}` ({effects}) lacks {lacking}", assembly.subject());
    Some(Finding::new(FindingKind::WeakFlags, op, message, danger, format!("add {lacking}, or run `--harden`")))
}

pub const SHARED_REGISTER: &str = "LLVM may give both one register, so that the input is overwritten before it is read";

/// Registers are shared only through a tie or where branches meet, and a kernel of one block has no branch.
fn harmful_overlap(op: Op, assembly: &Assembly) -> Option<Overlap> {
    let is_straight = |function: Op| {
        dialects::is_kernel(function)
            && function
                .region(0)
                .is_ok_and(|body| body.first_block().is_some_and(|only| only.next_in_region().is_none()))
    };
    let may_branch = !mlir::parent(op).is_some_and(is_straight);
    assembly.overlaps.iter().copied().find(|overlap| overlap.is_tied || may_branch)
}

fn missing_early_clobber(op: Op, Overlap { output, input, is_tied }: Overlap, judge: &Judge) -> Finding {
    let message = format!("assembly writes `${output}` while it still needs `${input}`, and lacks an early clobber");
    let fix = "start the output's constraint with `=&`, or run `--harden`".into();
    // Only a value that comes round a loop can share a register with the result that replaces it.
    let is_fed_back = |body: &Body, node: usize, _: &[Option<Op>]| {
        let own = &body.nodes[node];
        body.graph.loops(own.block).next().is_some()
            && own.operands.iter().any(|operand| body.nodes[*operand].kind == Kind::Phi)
    };
    let harm = match () {
        () if is_tied => Some("the input can hold the same value as the tied operand"),
        () => judge.holds(op, is_fed_back).then_some("a loop can carry the output back to the input"),
    };
    Finding::new(FindingKind::MissingEarlyClobber, op, message, SHARED_REGISTER, fix).judged(harm.map(String::from))
}

/// The ways in which the dialect's own op for assembly binds operands wrongly.
fn dialect_op_faults(op: Op, variant: &Variant, assembly: &Assembly) -> Vec<Finding> {
    let (values, text) = (NamedValues::new(variant), variant.given_text().unwrap_or_default());
    let [updates, ..] = values.counts;
    let predicated = variant
        .fields()
        .any(|(field, value)| field.is_operand() && !field.is_variadic() && value.truth() == Some(true));
    let unnamed = values.unnamed(text).filter(|_| text.contains("{$r") || text.contains("{$w"));
    let faults = [
        (updates == 1 && op.result_count() == 0)
            .then(|| ("has one read-write operand and no result".into(), "MLIR drops what the assembly writes to it")),
        (predicated && op.result_count() + updates > 0)
            .then(|| ("has a predicate and a result".into(), "MLIR gives the predicate another operand's number")),
        unnamed.map(|name| (format!("never names `{name}`"), "MLIR shifts the numbers of the operands after it")),
        percent_fault(assembly)
            .map(|_| ("names a register with `%`".into(), "MLIR rewrites it to an operand, and LLVM aborts")),
        harmful_overlap(op, assembly)
            .map(|_| ("writes a result while it still needs an input".into(), SHARED_REGISTER)),
    ];
    let finding = |(problem, danger): (String, &'static str)| {
        let fix = format!("use `llvm.inline_asm`, or the `{}` builder", variant.op.rust_name);
        Finding::new(FindingKind::FaultyInlinePtx, op, format!("this `{}` {problem}", mlir::name(op)), danger, fix)
    };
    faults.into_iter().flatten().map(finding).collect()
}
