//! Words what the calls and functions lack, with the trial's verdict on each.

use super::{
    calls::{Call, Callee},
    survey::Survey,
    trial::{self, Verdicts},
};
use crate::passes::{
    api::{Finding, FindingKind, Lint, Severity},
    assembly::SHARED_REGISTER,
};
use nvvm_model::{
    Result,
    plan::{Guard, Guards},
    recognise::{FaultKind, InlineAssembly, Overlap},
};
use rustc_hash::FxHashSet;

pub fn lint(survey: &Survey) -> Result<Lint> {
    let (mut lint, mut verdicts) = (Lint::default(), trial::judge(survey, true)?);
    for (site, call) in survey.calls.iter().filter(|(site, _)| survey.sites[*site].tag.is_some()) {
        let mut findings = Vec::from_iter(missing_guards(call, *site, &verdicts));
        match &*call.callee {
            Callee::Assembly(assembly) => {
                lint.unidentified += assembly.unidentified();
                findings.splice(
                    ..0,
                    weak_flags(call, assembly).map(|finding| finding.judged(verdicts.memory.remove(site))),
                );
                findings.extend(faults(assembly));
                let harm = verdicts.registers.remove(site);
                findings.extend(
                    assembly
                        .overlaps
                        .first()
                        .filter(|_| harm.is_some() || survey.may_branch(*site))
                        .map(|overlap| early_clobber(*overlap).judged(harm)),
                );
            }
            Callee::Intrinsic(name, _) if call.lacks.replacement.is_some() => {
                let message =
                    format!("LLVM's declaration of `{name}` is unsound, for an op that is `{}`", call.callee.effects());
                let danger = "LLVM may merge or move it, or miss what its result points to";
                let fix = "write it as inline assembly, or run `--harden`".into();
                findings.push(
                    Finding::unplaced(FindingKind::UnsoundOp, message, danger, fix)
                        .judged(verdicts.memory.remove(site)),
                );
            }
            Callee::Intrinsic(..) => {}
        }
        lint.findings.extend(findings.into_iter().map(|finding| survey.placed(finding, *site)));
    }
    for (number, function) in survey.defined.iter().enumerate().filter(|(number, _)| survey.functions.unmarked[*number])
    {
        let message = format!("`{}` runs a convergent op, but is not convergent", function.name());
        let (danger, fix) =
            ("LLVM may copy a call to it into both arms of a lane test", "mark it `convergent`, or run `--harden`");
        let finding = Finding::unplaced(FindingKind::NonConvergentFunction, message, danger, fix.into());
        let first = survey.sites.partition_point(|site| site.function < number);
        let located = (first..survey.sites.len())
            .take_while(|site| survey.sites[*site].function == number)
            .find(|site| !survey.sites[*site].instruction.sources().is_empty());
        let through_pointer = verdicts.functions.get(&survey.functions.pointee()).filter(|_| function.is_pointed_at());
        let harm = verdicts.functions.get(&number).or(through_pointer).cloned();
        let mut finding = survey.placed(finding.judged(harm), located.unwrap_or(first));
        finding.location = survey.place_of_function(number);
        lint.findings.push(finding);
    }
    // One promise, or one product, may be behind many findings. The first of the worst stands for them all.
    verdicts.findings.sort_by_key(|(finding, _)| {
        (finding.severity != Severity::Error, finding.location.as_ref().map(|place| place.line))
    });
    let mut seen = FxHashSet::default();
    let is_new = |(finding, repair): &(Finding, _)| {
        seen.insert((
            finding.function.clone(),
            finding.message.clone(),
            Some(*repair).filter(|_| finding.kind == FindingKind::StaleLoad),
        ))
    };
    lint.findings.extend(verdicts.findings.into_iter().filter(is_new).map(|(finding, _)| finding));
    lint.findings.sort_by_key(|finding| finding.location.as_ref().map(|place| (place.line, place.column)));
    Ok(lint)
}

fn weak_flags(Call { lacks, told, .. }: &Call, assembly: &InlineAssembly) -> Option<Finding> {
    let lacking = [(lacks.side_effects, "`sideeffect`"), (lacks.memory_clobber, "a `~{memory}` clobber")];
    let lacking =
        lacking.iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, flag)| *flag).collect::<Vec<_>>().join(" and ");
    let (fault, fix) = match (lacking.is_empty(), lacks.true_attributes) {
        // What it does that is too slight to report is mended all the same.
        _ if assembly.subject().is_empty() => return None,
        (true, false) => return None,
        (true, true) => ("has a false `memory` attribute".into(), "drop the attribute".into()),
        (false, true) => (format!("lacks {lacking}"), format!("add {lacking} and drop its `memory` attribute")),
        (false, false) => (format!("lacks {lacking}"), format!("add {lacking}")),
    };
    let danger = if told.merges_when_near || told.merges {
        "the optimiser may merge two of it, move it, or delete it"
    } else {
        "the optimiser may move loads and stores across it"
    };
    let message = format!("assembly with `{}` ({}) {fault}", assembly.subject(), assembly.effects);
    let fix: String = fix;
    Some(Finding::unplaced(
        FindingKind::WeakFlags,
        message,
        danger,
        format!("{fix}, or run `--harden`; in CUDA C++, write `asm volatile` with a \"memory\" clobber"),
    ))
}

fn missing_guards(call: &Call, site: usize, verdicts: &Verdicts) -> Option<Finding> {
    let (lacks, lanes) = (call.lacks.guards, verdicts.lanes.get(&site));
    // A true declaration needs padding only for the code generator's sake, so that is reported only where it counts.
    let missing = lacks
        .with(Guard::Padding, lacks.has(Guard::Padding) && !lacks.has(Guard::Convergence) && lanes.is_some())
        .with(Guard::Convergence, lacks.has(Guard::Convergence) && call.callee.effects().is_convergent());
    let harm = verdicts
        .memory
        .get(&site)
        .filter(|_| missing.has(Guard::Memory))
        .or(lanes.filter(|_| missing.with(Guard::Memory, false) != Guards::NONE));
    let (names, dangers): (Vec<&str>, Vec<&str>) = missing.iter().map(|guard| (guard.name(), guard.danger())).unzip();
    let message = format!("`{}` lacks its {} guard", call.callee.name(), names.join(" and "));
    let fix = match names[..] {
        [] => return None,
        [_] if missing.has(Guard::Convergence) => "mark the call `convergent`, or run `--harden`",
        _ => "run `--harden`, which puts empty assembly beside it",
    };
    Some(Finding::unplaced(FindingKind::MissingGuard, message, &dangers.join("; "), fix.into()).judged(harm.cloned()))
}

fn faults(assembly: &InlineAssembly) -> impl Iterator<Item = Finding> {
    assembly.faults.iter().map(|fault| {
        let kind = match fault.kind {
            FaultKind::ReadsOutput => FindingKind::UnsetOutput,
            FaultKind::WritesInput => FindingKind::ResultAsInput,
        };
        Finding::unplaced(kind, fault.message(), fault.danger(), fault.fix())
    })
}

fn early_clobber(Overlap { output, input, .. }: Overlap) -> Finding {
    let message = format!("assembly writes `${output}` while it still needs `${input}`, and lacks an early clobber");
    let fix = "start the output's constraint with `=&`, or run `--harden`".into();
    Finding::unplaced(FindingKind::MissingEarlyClobber, message, SHARED_REGISTER, fix)
}
