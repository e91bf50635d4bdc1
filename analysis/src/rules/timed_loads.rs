//! LLVM makes one load of the volatile loads in two arms of a branch, at their join. It does so even past an
//! intrinsic with side effects, such as a clock. Empty assembly after each load rules that out.

use super::{Judge, Repair};
use crate::{
    description::{Kind, Node, Site},
    finding::{Finding, FindingKind},
};
use rustc_hash::FxHashSet;

fn is_volatile_load(node: &Node) -> bool {
    matches!(node.kind, Kind::Load(_)) && node.effects.is_volatile()
}

fn is_assembly(node: &Node) -> bool {
    node.known().is_some_and(|known| known.assembly().is_some())
}

fn is_passed(node: &Node) -> bool {
    let is_plain = !node.converges() && !node.effects.touches_memory();
    node.known().is_some() && node.effects.is_volatile() && is_plain && !is_assembly(node)
}

/// The volatile loads that such an intrinsic follows in their block, with nothing between that would stop them.
fn exposed(judge: &Judge) -> Vec<Site> {
    let holders = judge.reaching(is_passed);
    let calls_holder = judge.calls.test_of_calls(&holders);
    let mut found = Vec::new();
    for (number, function) in judge.module.functions.iter().enumerate().filter(|(number, _)| holders[*number]) {
        // The last load of each block that is still free to move.
        let mut free = vec![None; function.successors.len().max(1)];
        for (index, node) in function.nodes.iter().enumerate().filter(|(_, node)| node.block > 0 || !function.is_kernel)
        {
            if is_volatile_load(node) {
                free[node.block] = Some(index);
            } else if is_passed(node) || calls_holder(node) {
                found.extend(free[node.block].take().map(|load| Site::at(number, load)));
            } else if is_assembly(node) || matches!(node.kind, Kind::Store(_) | Kind::Atomic) {
                free[node.block] = None;
            }
        }
    }
    found
}

pub fn repairs(judge: &Judge) -> impl Iterator<Item = Repair> {
    exposed(judge).into_iter().map(Repair::KeepInBlock)
}

pub fn findings(judge: &Judge) -> Vec<Finding> {
    let exposed = exposed(judge);
    let mut joined = FxHashSet::default();
    for number in FxHashSet::from_iter(exposed.iter().map(|site| site.function)) {
        let nodes = &judge.module.functions[number].nodes;
        let joins_loads =
            |phi: &&Node| phi.kind == Kind::Phi && phi.operands.iter().all(|own| is_volatile_load(&nodes[*own]));
        joined
            .extend(nodes.iter().filter(joins_loads).flat_map(|phi| &phi.operands).map(|load| Site::at(number, *load)));
    }
    let finding = |site: Site| {
        let message = "a volatile load is not held above the op with side effects that follows it".into();
        let danger = "LLVM merges it with the other arm's load, and runs that where the arms meet";
        judge.placed(
            Finding::new(FindingKind::MissingGuard, message, danger, "put empty assembly after it, or run `--harden`"),
            site,
        )
    };
    exposed.into_iter().filter(|site| joined.contains(site)).map(finding).collect()
}
