//! Finds the ops and the assembly of which the optimiser is told too little.

use super::{Judge, assembly};
use crate::{
    description::{Form, Site, Use},
    finding::{Finding, FindingKind},
    flow::Body,
    harm::Harm,
};
use nvvm_model::{
    EffectSet, Resource, Target,
    op::{self, Expr, Lack, Value, Variant},
    plan::{Guard, Guards},
};
use rustc_hash::FxHashMap;

/// What can go wrong at some copy of an op, in words.
#[derive(Default)]
struct Verdict {
    memory: Option<String>,
    lanes: Option<String>,
    registers: Option<String>,
}

pub fn findings(judge: &Judge, target: Option<Target>) -> Vec<Finding> {
    let (mut verdicts, mut findings) = (verdicts(judge), Vec::new());
    for (number, function) in judge.module.functions.iter().enumerate() {
        // Registers are shared only through a tie or where branches meet, and a kernel of one block has no branch.
        let may_branch = !function.is_kernel || function.successors.len() > 1;
        for (node, used) in function.uses() {
            let site = Site::at(number, node);
            let Verdict { memory, lanes, registers } = verdicts.remove(&site).unwrap_or_default();
            let declared = match used.known.is_unsound {
                true => [unsound_op(judge, site, used, memory.or(lanes).or(registers.clone()), target), None],
                false => [weak_flags(judge, used, &memory), missing_guards(judge, used, memory, lanes)],
            };
            let of_assembly = assembly::findings(judge, site, used, may_branch, registers);
            findings.extend(declared.into_iter().flatten().chain(of_assembly).map(|found| judge.placed(found, site)));
        }
    }
    findings
}

fn verdicts(judge: &Judge) -> FxHashMap<Site, Verdict> {
    let mut verdicts = FxHashMap::<Site, Verdict>::default();
    for body in judge.bodies(judge.reaching(|node| node.used.as_ref().is_some_and(|used| used.is_weak()))) {
        for (index, node) in body.nodes.iter().enumerate() {
            let Some((site, used)) = node.site.zip(node.used.as_ref()).filter(|(_, used)| used.is_weak()) else {
                continue;
            };
            let Verdict { memory, lanes, registers } = verdicts.entry(site).or_default();
            let ask = |answer: &mut Option<String>, rule: fn(&Body, usize) -> Option<Harm>| {
                *answer = answer.take().or_else(|| judge.worded(body, index, rule(body, index)));
            };
            ask(memory, Body::memory_harm);
            ask(lanes, Body::lane_harm);
            match used.known.effects {
                _ if !used.known.is_unsound => ask(registers, Body::shared_register),
                EffectSet::PARTIAL => {
                    ask(registers, |body, node| (body.nodes[node].block > 0).then_some(Harm::Speculated))
                }
                _ if node.space.is_some() => ask(registers, Body::hidden_alias),
                _ => {}
            }
        }
    }
    verdicts
}

fn weak_flags(judge: &Judge, Use { known, lacks, .. }: &Use, harm: &Option<String>) -> Option<Finding> {
    // What it does that is too slight to report is mended all the same.
    let effects = Some(known.effects).filter(|effects| effects.needs_side_effects() && !effects.is_pure())?;
    let flag = judge.spelling("`has_side_effects`", "`sideeffect`");
    let flags = [(lacks.side_effects, flag), (lacks.memory_clobber, "a `~{memory}` clobber")];
    let lacking =
        Vec::from_iter(flags.into_iter().filter_map(|(is_lacking, flag)| is_lacking.then_some(flag))).join(" and ");
    let (fault, fix) = match (lacking.is_empty(), lacks.true_attributes) {
        (true, false) => return None,
        (true, true) => ("has a false `memory` attribute".into(), "drop the attribute".into()),
        (false, true) => (format!("lacks {lacking}"), format!("add {lacking} and drop its `memory` attribute")),
        (false, false) => (format!("lacks {lacking}"), format!("add {lacking}")),
    };
    let danger = if !lacks.side_effects && !lacks.true_attributes {
        "the optimiser may move loads and stores across it"
    } else if effects.reads(Resource::Carry) || effects.writes(Resource::Carry) {
        "LLVM cannot see the carry that passes between two pieces of assembly, and may reorder or delete one"
    } else {
        "the optimiser may merge two of it, move it, or delete it"
    };
    let message = format!("assembly with `{}` ({effects}) {fault}", known.name);
    let in_source = judge.spelling("", "; in CUDA C++, write `asm volatile` with a \"memory\" clobber");
    let fix = format!("{fix}, or run `--harden`{in_source}");
    Some(Finding::new(FindingKind::WeakFlags, message, danger, fix).judged(harm.clone()))
}

fn missing_guards(judge: &Judge, used: &Use, memory: Option<String>, lanes: Option<String>) -> Option<Finding> {
    let (lacks, effects) = (used.lacks.guards, used.known.effects);
    // A true declaration needs padding only for the code generator's sake, so that is reported only where it counts.
    let only_padding = lacks.with(Guard::Padding, false) == Guards::NONE;
    if lacks == Guards::NONE
        || (only_padding && lanes.is_none())
        || !(effects.is_convergent() || lacks.has(Guard::Memory))
    {
        return None;
    }
    // A copy of a load from one address for all threads is still that, and LLVM joins no assembly with other operands.
    if effects == EffectSet::INVARIANT.and(EffectSet::CONVERGENT) && !used.known.constraints.is_empty() {
        return None;
    }
    // In LLVM IR, the one attribute `convergent` stands for both convergence and an anchor.
    let is_loose = lacks.has(Guard::Convergence) || lacks.has(Guard::Anchor);
    let in_llvm =
        lacks.with(Guard::Anchor, false).with(Guard::Convergence, is_loose).with(Guard::Padding, only_padding);
    let shown = judge.spelling(lacks, in_llvm);
    let (names, dangers): (Vec<&str>, Vec<&str>) = shown.iter().map(|guard| (guard.name(), guard.danger())).unzip();
    let fix = match names[..] {
        [_] if is_loose => "mark the call `convergent`, or run `--harden`",
        _ => "run `--harden`, which puts empty assembly beside it",
    };
    let message = format!("`{}` lacks its {} guard", used.known.name, names.join(" and "));
    // The weak flags of assembly are another finding's.
    let memory = memory.filter(|_| lacks.has(Guard::Memory) || lacks.has(Guard::Anchor));
    let harm = memory.or(lanes.filter(|_| lacks.with(Guard::Memory, false) != Guards::NONE));
    let fix = judge.spelling("build it through nvvm-ops, or run `--harden`", fix);
    Some(Finding::new(FindingKind::MissingGuard, message, &dangers.join("; "), fix).judged(harm))
}

fn unsound_op(
    judge: &Judge,
    site: Site,
    Use { known, .. }: &Use,
    harm: Option<String>,
    target: Option<Target>,
) -> Option<Finding> {
    let (variant, effects) = (known.variants().next()?, known.effects);
    let (subject, is_told_too_little) = match known.form {
        Form::Lowering(_, index) => {
            (judge.places.name(site), variant.lacks(&variant.op.lowerings[index], Lack::Memory))
        }
        _ => (known.name.clone(), false),
    };
    let message = judge.spelling(
        format!("`{subject}` is unsound in this form, for an op that is `{effects}`"),
        format!("LLVM's declaration of `{subject}` is unsound, for an op that is `{effects}`"),
    );
    let danger = "MLIR or LLVM may merge it, move it, or write another instruction than it names";
    let builder = format!("use the `{}` builder", variant.op.rust_name);
    let fix = format!("{}, or run `--harden`", judge.spelling(&*builder, "write it as inline assembly"));
    let finding = Finding::new(FindingKind::UnsoundOp, message, danger, fix);
    // A form that the builders use too, and pass over only for an intrinsic, is right where the GPU has all of it.
    if let Form::Lowering(_, index) = known.form
        && variant.op.lowerings[index].built
        && variant.lowering().is_some_and(|chosen| matches!(chosen.form, op::Form::Intrinsic { .. }))
    {
        let lacking = target
            .filter(|target| with_operands(variant, &variant.op.lowerings[index].form).check_target(*target).is_err());
        return Some(
            finding.judged(lacking.map(|target| format!("it is given an operand that {target} does not have"))),
        );
    }
    let gives_address = judge.module.node(site)?.space.is_some() && effects.is_pure();
    // Any other form gives another instruction, wherever it stands.
    let depends_on_place =
        is_told_too_little || gives_address || [EffectSet::VOLATILE, EffectSet::PARTIAL].contains(&effects);
    Some(if depends_on_place { finding.judged(harm) } else { finding })
}

/// A variant with every operand that a form has a place for.
fn with_operands(variant: &Variant, form: &op::Form) -> Variant {
    let (mut full, op::Form::Dialect { operands, .. }) = (variant.clone(), form) else { return variant.clone() };
    for operand in *operands {
        if let Expr::Field(field) = *operand
            && variant.values[field] == Value::Absent
        {
            full.values[field] = variant.inferred(field);
        }
    }
    full
}
