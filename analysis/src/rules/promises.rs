//! Takes back what an earlier optimiser concluded from an op that hid its effects.

use super::{Judge, Repair};
use crate::description::{Function, Kind, Node, PARAMETER_PROMISES, Site};
use nvvm_model::{EffectSet, Resource};

pub fn repairs(judge: &Judge) -> Vec<Repair> {
    let misleads = |node: &Node| node.used.as_ref().is_some_and(|used| used.misleads());
    let (misled, mut repairs) = (judge.reaching(misleads), Vec::new());
    let calls_misled = judge.calls.test_of_calls(&misled);
    let hidden = |node: &Node| match calls_misled(node) {
        true => EffectSet::UNKNOWN,
        false => node.known().filter(|_| misleads(node)).map_or(EffectSet::PURE, |known| known.effects),
    };
    for (number, function) in judge.module.functions.iter().enumerate().filter(|(number, _)| misled[*number]) {
        let calls = function.nodes.iter().enumerate().filter(|(_, node)| calls_misled(node));
        // Nothing calls a kernel, so there only a parameter's promise counts.
        let sites =
            calls.map(|(call, _)| Site::at(number, call)).chain((!function.is_kernel).then_some(Site::whole(number)));
        repairs.extend(sites.map(Repair::DropPromises));
        let broken = broken_promises(function, hidden);
        let broken = function.promises.iter().filter(|(parameter, name)| broken[*parameter].contains(name));
        repairs.extend(broken.map(|&(parameter, name)| Repair::DropFromParameter {
            function: number,
            parameter,
            name,
        }));
    }
    repairs
}

/// The promises that each value of a function cannot keep, given the effects that each node hid.
fn broken_promises(function: &Function, hidden: impl Fn(&Node) -> EffectSet) -> Vec<&'static [&'static str]> {
    // A kernel is only given global memory, so a copy into shared memory leaves its `readonly` true.
    let pointee = if function.is_kernel { Resource::Global } else { Resource::Memory };
    let mut broken: Vec<&[&str]> = vec![&[]; function.nodes.len()];
    for (must_write, promises) in [(true, &PARAMETER_PROMISES[..]), (false, &PARAMETER_PROMISES[..2])] {
        let breaks = |node: &&Node| hidden(node).writes(pointee) || (!must_write && hidden(node).reads(pointee));
        let mut open = Vec::from_iter(function.nodes.iter().filter(breaks).flat_map(|node| &node.operands));
        while let Some(&value) = open.pop() {
            // What is loaded through a pointer does not point where that does.
            let is_loaded = matches!(function.nodes[value].kind, Kind::Load(_) | Kind::Atomic);
            if broken[value].is_empty() && !is_loaded {
                broken[value] = promises;
                open.extend(&function.nodes[value].operands);
            }
        }
    }
    broken
}
