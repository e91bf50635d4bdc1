//! What the definitions say of an op and of asynchronous results: whether it starts one, commits, waits or reads.

use crate::description::{Kind, Known, Node};
use nvvm_model::{
    Resource,
    op::{Expr, OpInfo, Role, Ty, Value, Variant},
};

/// An op whose results are ready only after a wait.
#[derive(Clone, Copy)]
pub struct Start {
    pub op: &'static OpInfo,
    pub wait: &'static str,
    /// It works in the registers of an operand, as on an accumulator.
    pub in_place: bool,
}

/// What an op does to the results that are in flight.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// It closes their group.
    Commit,
    /// It finishes all but so many of the latest groups.
    Wait(u32),
}

fn tied_operand(variant: &Variant) -> Option<usize> {
    variant.op.fields.iter().find_map(|field| if let Role::Tied(operand) = field.role { Some(operand) } else { None })
}

/// A variant of a wait finishes results unless its definition forbids giving it any.
fn finishes_results(wait: &Variant) -> bool {
    tied_operand(wait).is_none_or(|operand| {
        let mut given = wait.clone();
        given.values[operand] = Value::regs(operand, [Ty::I32]);
        given.holds(&wait.op.fields[operand].when) != Some(false) && given.check_constraints().is_ok()
    })
}

/// The last result that a node starts. Assembly that has its own wait gives results that are ready.
pub fn start(node: &Node) -> Option<Start> {
    let known = node.known().filter(|known| known.effects.contains(nvvm_model::EffectSet::ASYNC))?;
    known.variants().fold(None, |last: Option<Start>, variant| match variant.wait() {
        Some(wait) if variant.op.fields.iter().any(|field| field.is_result()) => {
            Some(Start { op: variant.op, wait, in_place: tied_operand(variant).is_some() })
        }
        _ => last.filter(|last| last.wait != variant.op.name || !finishes_results(variant)),
    })
}

/// What a node does to the results that need `wait`. Code that cannot be seen may hold the wait.
pub fn events(nodes: &[Node], node: &Node, wait: &str) -> Vec<Event> {
    let Some(known) = node.known() else { return Vec::from_iter(node.is_opaque.then_some(Event::Wait(0))) };
    let family = |name: &'static str| name.split('.').next();
    let event = |variant: &Variant| match variant.op {
        op if op.name == wait => {
            finishes_results(variant).then(|| Event::Wait(groups_left(nodes, node, known, variant)))
        }
        op if op.fields.is_empty() && family(op.name) == wait.split('.').next() => {
            variant.effects().writes(Resource::AsyncGroup).then_some(Event::Commit)
        }
        _ => None,
    };
    known.variants().filter_map(event).collect()
}

/// A wait's number: in its variant, in its assembly, or else in its last operand.
fn groups_left(nodes: &[Node], node: &Node, known: &Known, wait: &Variant) -> u32 {
    let Some((_, value)) = wait.fields().find(|(field, _)| matches!(field.role, Role::Int)) else { return 0 };
    let mut instructions = known.assembly().into_iter().flat_map(|assembly| &assembly.instructions);
    let own = instructions.find(|found| found.variants.iter().any(|variant| std::ptr::eq(variant, wait)));
    let written = || own?.instruction.operands.first()?.trim().parse().ok();
    let given = || if let Kind::Constant(number) = nodes[*node.operands.last()?].kind { number } else { None };
    value.int().or_else(written).or_else(given).and_then(|groups| groups.try_into().ok()).unwrap_or(0)
}

/// Whether it gives its operands back unread, as a wait, a fence or empty assembly does.
pub fn hands_back(known: &Known) -> bool {
    let takes_anything = |variant: &Variant| {
        variant.op.fields.is_empty()
            || tied_operand(variant).is_some_and(|operand| variant.op.fields[operand].ty == Expr::Word("any"))
    };
    known.assembly().is_none_or(|assembly| assembly.unidentified() == 0)
        && known.variants().all(|variant| variant.wait().is_none() && takes_anything(variant))
}
