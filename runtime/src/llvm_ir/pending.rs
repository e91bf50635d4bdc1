//! Follows each accumulator of an asynchronous product to the first instructions that read it.
//!
//! Results in fresh registers are not followed: the PTX ISA orders their uses after the load that fills them.

use super::{calls::Callee, describe::Described, harden::Repair, survey::Survey};
use crate::passes::api::{Finding, FindingKind};
use nvvm_model::{
    hazard::Kind,
    op::{Role, Variant},
};
use rustc_hash::FxHashSet;

/// The name of the op that starts an asynchronous update of its operand, and that of its wait.
fn source(callee: &Callee) -> Option<(&'static str, &'static str)> {
    let variants = callee.variants();
    let is_in_place = |variant: &Variant| variant.op.fields.iter().any(|field| matches!(field.role, Role::Tied(_)));
    let last = variants.iter().rposition(|variant| variant.wait().is_some() && is_in_place(variant))?;
    let wait = variants[last].wait()?;
    variants[last..].iter().all(|later| later.op.name != wait).then_some((variants[last].op.name, wait))
}

/// A quick test that most modules fail.
pub fn may_be_untied(survey: &Survey) -> bool {
    survey.calls.iter().any(|(_, call)| source(&call.callee).is_some())
}

pub fn findings(survey: &Survey, described: &Described) -> Vec<(Finding, Option<Repair>)> {
    let sources = described
        .origins
        .iter()
        .enumerate()
        .filter_map(|(node, origin)| Some((node, source(origin.callee.as_ref()?)?)));
    sources.flat_map(|(node, names)| loose_reads(survey, described, node, names)).collect()
}

fn loose_reads(
    survey: &Survey,
    described: &Described,
    start: usize,
    (name, wait): (&str, &str),
) -> Vec<(Finding, Option<Repair>)> {
    let body = &described.body;
    let callee = |node: usize| described.origins[node].callee.as_deref();
    let is_wait = |node: usize| {
        callee(node).is_some_and(|callee| callee.variants().iter().any(|variant| variant.op.name == wait))
    };
    // An unknown call may wait, and so may code that is too far back to look at.
    let may_wait = |node: usize| {
        is_wait(node)
            || (callee(node).is_none() && body.nodes[node].kind == Kind::Op && body.nodes[node].effects.is_convergent())
    };
    let wait_before = |node: usize| {
        body.between(Some(start), node)
            .enumerate()
            .find(|(far, other)| *far > 1000 || may_wait(*other))
            .map(|(_, wait)| wait)
    };
    let (mut open, mut seen, mut found) = (body.users(start).to_vec(), FxHashSet::default(), Vec::new());
    while let Some(user) = open.pop() {
        let node = &body.nodes[user];
        if !seen.insert(user) || is_wait(user) || callee(user).is_some_and(|callee| source(callee).is_some()) {
            continue;
        }
        let hands_on = matches!(callee(user), Some(Callee::Assembly(assembly)) if !node.told.merges && !node.effects.touches_memory() && assembly.unidentified() == 0);
        let is_select = node.kind == Kind::Op
            && node.operands.len() == 3
            && callee(user).is_none()
            && described.origins[node.operands[0]].value.ty() == nvvm_model::op::Ty::I1;
        if matches!(node.kind, Kind::Free | Kind::Phi) || is_select || (hands_on && wait_before(user).is_none()) {
            open.extend(body.users(user));
            continue;
        }
        let Some(site) = described.origins[user].site.filter(|_| !hands_on && node.kind != Kind::Branch) else {
            continue;
        };
        let (message, harm, repair) = match wait_before(user) {
            None if node.kind == Kind::Access && node.effects.writes(nvvm_model::Resource::Local) => continue,
            None if !survey.defined[described.function].is_kernel() && node.kind != Kind::Op => continue,
            None => (
                format!("a result of `{name}` is used before `{wait}` has finished it"),
                Some("nothing waits on the way".into()),
                None,
            ),
            Some(waiting) if node.told.merges => {
                let is_hoisted = |header: &usize| {
                    body.is_invariant(user, *header) && body.graph.is_in_loop(body.nodes[waiting].block, *header)
                };
                let harm = body
                    .graph
                    .loops(node.block)
                    .find(is_hoisted)
                    .map(|_| "it can leave the loop that holds the wait".into());
                (
                    format!("a result of `{name}` is used that has not passed through `{wait}`"),
                    harm,
                    survey.sites[site].tag.map(|tag| Repair::Pin { tag }),
                )
            }
            Some(_) => continue,
        };
        let (danger, fix) = match repair {
            Some(_) => {
                ("LLVM may move this use above the wait", "tie the result to the wait's assembly, or run `--harden`")
            }
            None => ("it may not be ready here", "wait first, and tie the result to the wait's assembly"),
        };
        found.push((
            survey.placed(Finding::unplaced(FindingKind::UntiedResult, message, danger, fix.into()).judged(harm), site),
            repair,
        ));
    }
    found
}
