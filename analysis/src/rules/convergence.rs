//! Finds the functions and the calls that must be marked convergent.

use super::{Judge, Repair};
use crate::{
    description::{Kind, Node, Site},
    finding::{Finding, FindingKind},
};
use rustc_hash::FxHashMap;

/// Marks the functions that are convergent, or must be.
fn converging(judge: &Judge) -> Vec<bool> {
    let functions = judge.module.functions.iter();
    let converges = |node: &Node| node.converges() || (matches!(node.kind, Kind::Call(_)) && node.told.convergent);
    judge
        .calls
        .reaching(functions.map(|function| function.is_convergent || function.nodes.iter().any(converges)).collect())
}

/// Those of them that are not marked. Nothing calls a kernel.
fn unmarked(judge: &Judge, converging: &[bool]) -> Vec<usize> {
    let functions = &judge.module.functions;
    (0..functions.len())
        .filter(|own| converging[*own] && !functions[*own].is_convergent && !functions[*own].is_kernel)
        .collect()
}

/// The calls that are not convergent, and follow an op that is. LLVM copies such a call into the predecessors of its
/// block, with all that is before it.
fn exposed_calls(judge: &Judge, converging: &[bool]) -> Vec<Site> {
    let (functions, calls_converging) = (&judge.module.functions, judge.calls.test_of_calls(converging));
    let is_exposed = |node: &Node| {
        let has_body = matches!(node.kind, Kind::Call(Some(callee)) if !functions[callee].successors.is_empty());
        has_body && !node.told.convergent && !calls_converging(node)
    };
    let mut exposed = Vec::new();
    for (number, function) in functions.iter().enumerate().filter(|(number, _)| converging[*number]) {
        let later =
            function.nodes.iter().enumerate().skip_while(|(_, node)| !node.converges() && !calls_converging(node));
        exposed.extend(later.filter(|(_, node)| is_exposed(node)).map(|(index, _)| Site::at(number, index)));
    }
    exposed
}

pub fn repairs(judge: &Judge) -> impl Iterator<Item = Repair> {
    let converging = converging(judge);
    let (unmarked, calls_converging) = (unmarked(judge, &converging), judge.calls.test_of_calls(&converging));
    // A call through a pointer must say it itself, since LLVM knows of no callee there.
    let calls = unmarked.iter().flat_map(|function| &judge.calls.to[*function]).chain(&judge.calls.indirect).copied();
    let calls = calls
        .filter(|call| judge.module.node(*call).is_some_and(|call| !call.told.convergent && calls_converging(call)));
    let sites = unmarked.iter().copied().map(Site::whole).chain(calls).chain(exposed_calls(judge, &converging));
    Vec::from_iter(sites).into_iter().map(Repair::MarkConvergent)
}

pub fn findings(judge: &Judge) -> Vec<Finding> {
    let (converging, mut findings) = (converging(judge), Vec::new());
    // LLVM copies a call before it inlines it, so each is judged in its caller as that is written.
    let mut nodes = FxHashMap::<usize, FxHashMap<Site, usize>>::default();
    let mut as_written = |call: Site| {
        let body = judge.as_written(call.function);
        let calls = || body.nodes.iter().enumerate().filter_map(|(index, node)| Some((node.site?, index))).collect();
        Some((body, *nodes.entry(call.function).or_insert_with(calls).get(&call)?))
    };
    for function in unmarked(judge, &converging) {
        let harm = judge.calls.of(function).filter_map(&mut as_written).find_map(|(body, call)| {
            Some(judge.worded(body, call, body.lane_harm(call))?.replacen(
                "it ",
                &(judge.name(&body.nodes[call]) + " "),
                1,
            ))
        });
        let message =
            format!("`{}` runs a convergent op, but is not convergent", judge.module.functions[function].name);
        let (danger, fix) =
            ("LLVM may copy a call to it into both arms of a lane test", "mark it `convergent`, or run `--harden`");
        let finding = Finding::new(FindingKind::NonConvergentFunction, message, danger, fix);
        findings.push(judge.placed(finding.judged(harm), Site::whole(function)));
    }
    for call in exposed_calls(judge, &converging) {
        let Some(copied) = as_written(call).and_then(|(body, call)| Some(&body.nodes[body.split_with(call)?])) else {
            continue;
        };
        let (message, danger) =
            ("a call after a convergent op is not convergent", "LLVM may copy it with the ops before it");
        let finding = Finding::new(
            FindingKind::MissingGuard,
            message.into(),
            danger,
            "mark the call `convergent`, or run `--harden`",
        );
        let harm = format!("{} can be copied into both arms of a test that only some lanes pass", judge.name(copied));
        findings.push(judge.placed(finding.judged(Some(harm)), call));
    }
    findings
}
