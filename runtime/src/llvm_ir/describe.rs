//! Describes a function of the simplified copy to the rules in [`nvvm_model::hazard`].

use super::{
    calls::{Call, Callee},
    nodes::Memory,
    survey::{Survey, tag_of},
};
use crate::ffi::llvm::{Attribute, Function, Instruction, Opcode, Value};
use nvvm_model::{
    EffectSet,
    hazard::{Body, Kind, Node},
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What a node stands for.
pub struct Origin<'m> {
    pub value: Value<'m>,
    /// The index of the instruction of the input that it is a copy of.
    pub site: Option<usize>,
    pub callee: Option<Rc<Callee>>,
}

pub struct Described<'m> {
    /// The index of the function of the input.
    pub function: usize,
    pub body: Body,
    /// One for each node. The parameters come first.
    pub origins: Vec<Origin<'m>>,
    pub numbers: FxHashMap<Value<'m>, usize>,
}

pub fn describe<'m>(survey: &Survey, function: usize, copy: Function<'m>) -> Described<'m> {
    let is_own_guard = |call: &Instruction| {
        tag_of(*call).is_none() && call.assembly().is_some_and(|text| text.is_empty()) && call.operands().is_empty()
    };
    let instructions: Vec<Instruction> = copy.instructions().filter(|instruction| !is_own_guard(instruction)).collect();
    let ends = instructions.iter().filter(|last| last.opcode() == Opcode::Terminator);
    let blocks: FxHashMap<usize, usize> =
        ends.clone().enumerate().map(|(number, last)| (last.block(), number)).collect();
    let successors = ends.map(|last| last.successors().iter().map(|block| blocks[block]).collect()).collect();

    let parameters = copy.parameters().count();
    let outside =
        instructions.iter().flat_map(|user| user.operands()).filter(|operand| operand.instruction().is_none());
    let (mut values, mut numbers) = (Vec::new(), FxHashMap::default());
    for value in copy.parameters().chain(outside).chain(instructions.iter().map(|instruction| instruction.value())) {
        numbers.entry(value).or_insert_with(|| {
            values.push(value);
            values.len() - 1
        });
    }
    let first = values.len() - instructions.len();
    let mut calls: FxHashMap<usize, Call> = survey.catalogue.calls(&instructions).into_iter().collect();
    let memory = Memory { survey, function, numbers: &numbers, parameters };
    let (mut nodes, mut origins, mut keys) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (number, value) in values.into_iter().enumerate() {
        let Some(instruction) = value.instruction() else {
            let kind = if number < parameters { Kind::Free } else { Kind::Constant };
            nodes.push(Node {
                varies: number < parameters && !copy.is_kernel(),
                ..Node::new(kind, 0, number, EffectSet::PURE)
            });
            origins.push(Origin { value, site: None, callee: None });
            continue;
        };
        let site = tag_of(instruction).and_then(|tag| survey.tags.get(&tag).copied());
        let (call, key) = (calls.remove(&(number - first)), *keys.entry(instruction.operation()).or_insert(number));
        let mut node = memory.node(instruction, call.as_ref(), blocks[&instruction.block()], key);
        // The copy has been mended. What counts is what the input tells LLVM.
        let written = site
            .and_then(|site| survey.call(site))
            .filter(|written| !matches!(*written.callee, Callee::Intrinsic(_, None)));
        node.told = written.map_or(node.told, |written| written.told);
        if survey.functions.called(instruction).is_some_and(|callee| survey.functions.unmarked[callee]) {
            node.told.convergent = site.is_none_or(|site| survey.sites[site].instruction.has(Attribute::CONVERGENT));
        }
        nodes.push(node);
        origins.push(Origin { value, site, callee: call.map(|call| call.callee) });
    }
    Described { function, body: Body::new(successors, nodes), origins, numbers }
}

impl Described<'_> {
    /// Words a node for a reader of the input.
    pub fn name(&self, survey: &Survey, node: usize) -> String {
        let Origin { value, site, callee } = &self.origins[node];
        let what = match (callee, value.instruction().map(Instruction::opcode)) {
            (Some(callee), _) if !callee.name().is_empty() => format!("`{}`", callee.name()),
            (_, Some(Opcode::Load)) => "the load".into(),
            (_, Some(Opcode::Store)) => "the store".into(),
            (_, Some(Opcode::Call)) => "the call".into(),
            _ => "the instruction".into(),
        };
        site.and_then(|site| survey.place(site)).map_or(what.clone(), |place| format!("{what} on line {}", place.line))
    }
}
