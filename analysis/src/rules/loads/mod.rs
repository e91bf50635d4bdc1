//! Finds the loads that a promise of the IR lets LLVM move across a wait or a barrier.

mod buffers;

use super::{Judge, Repair};
use crate::{
    description::{Node, Site},
    finding::{Finding, FindingKind, Severity},
    flow::Body,
};
use buffers::{Buffers, Promise, is_invariant};
use rustc_hash::FxHashMap;

/// One finding for each promise and buffer: its first error, or else its first warning. Each comes with its repairs.
pub fn findings(judge: &Judge) -> Vec<(Finding, Vec<Repair>)> {
    let promises = |node: &Node| is_invariant(node) || node.marks.is_some() || (node.is_apart && !node.is_constant());
    let marked = judge.reaching(promises).into_iter().zip(judge.reaching(Node::orders_memory)).map(|(a, b)| a && b);
    let (mut found, mut numbers) = (Vec::<(Finding, Vec<Repair>)>::new(), FxHashMap::default());
    for body in judge.bodies(marked.collect()) {
        let buffers = Buffers::new(body);
        for &load in &body.lists.effectful {
            for (promise, crossed) in buffers.broken_promises(load) {
                let Some(site) = body.nodes[load].site else { continue };
                let (repair, what, fix) = wording(judge, body, promise, load, site);
                let buffer = match promise {
                    Promise::Parameter(own) => own,
                    _ => body.roots[body.nodes[load].operands[0]],
                };
                let finding = |harm| judge.placed(worded(judge, &body.nodes[crossed], what, fix).judged(harm), site);
                let number = *numbers.entry((what, body.nodes[buffer].site)).or_insert_with(|| {
                    found.push((finding(None), Vec::new()));
                    found.len() - 1
                });
                let (first, repairs) = &mut found[number];
                repairs.extend(repair);
                if first.severity == Severity::Warning
                    && let Some(harm) = buffers.harm(judge, load, promise, crossed)
                {
                    *first = finding(Some(harm));
                }
            }
        }
    }
    found
}

/// The repair of a promise, what a finding calls its load, and the fix.
fn wording(
    judge: &Judge,
    body: &Body,
    promise: Promise,
    load: usize,
    site: Site,
) -> (Option<Repair>, &'static str, &'static str) {
    match promise {
        Promise::Invariant if body.nodes[load].is_load() => {
            (Some(Repair::DropInvariant(site)), "an invariant load", "use a plain load, or run `--harden`")
        }
        Promise::Invariant => (None, "an invariant load", "use a plain load"),
        Promise::Parameter(own) => {
            let drop = |site: Site| {
                Some(Repair::DropFromParameter { function: site.function, parameter: site.node?, name: "noalias" })
            };
            (
                body.nodes[own].site.and_then(drop),
                "a load through a `noalias` parameter",
                "drop `noalias`, or run `--harden`",
            )
        }
        Promise::Scopes => {
            let fix = judge
                .spelling("drop its `alias_scopes`, or run `--harden`", "drop its `!alias.scope`, or run `--harden`");
            (Some(Repair::DropScopes(site)), "a load through an inlined `noalias` parameter", fix)
        }
    }
}

fn worded(judge: &Judge, crossed: &Node, what: &str, fix: &str) -> Finding {
    let known = crossed.known().map(|known| (known.assembly().is_some(), known.name.clone())).unwrap_or_default();
    let in_mlir = crossed.site.filter(|_| !known.0).map_or("assembly".into(), |site| judge.places.name(site));
    let danger =
        "LLVM may move it above that op, or reuse an earlier access, and miss what another thread or grid wrote";
    Finding::new(FindingKind::StaleLoad, format!("{what} follows `{}`", judge.spelling(in_mlir, known.1)), danger, fix)
}
