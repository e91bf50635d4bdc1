//! Describes a function of the simplified copy to the rules in [`nvvm_model::hazard`].

use super::{
    calls::{Call, Callee},
    survey::{Survey, tag_of},
};
use crate::ffi::llvm::{Attribute, Function, Instruction, Opcode, Value};
use nvvm_model::{
    EffectSet, Resource,
    hazard::{Body, Kind, Node},
    op::Space,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MEMORIES: [Resource; 5] =
    [Resource::Global, Resource::Cluster, Resource::Local, Resource::Constant, Resource::Tensor];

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

/// The parameter, variable or other value that an address is derived from.
pub fn root(address: Value) -> Value {
    std::iter::successors(Some(address), |value| value.base()).take(64).last().unwrap_or(address)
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

/// Works out which memory the instructions of one function touch.
struct Memory<'s, 'm> {
    survey: &'s Survey<'s>,
    function: usize,
    numbers: &'s FxHashMap<Value<'m>, usize>,
    parameters: usize,
}

impl<'m> Memory<'_, 'm> {
    fn parameter(&self, value: Value<'m>) -> Option<usize> {
        self.numbers.get(&value).copied().filter(|number| *number < self.parameters)
    }

    fn resource(&self, address: Value<'m>) -> Resource {
        let named = |value: Value| value.ty().space().filter(|space| *space != Space::Generic).map(Space::resource);
        let root = root(address);
        named(address).or(named(root)).unwrap_or(match root.instruction().map(Instruction::opcode) {
            Some(Opcode::Alloca) => Resource::Local,
            _ if self.parameter(root).is_some() && self.survey.defined[self.function].is_kernel() => Resource::Global,
            _ => Resource::Memory,
        })
    }

    fn object(&self, address: Value<'m>) -> Option<usize> {
        let (root, written) = (root(address), self.survey.defined[self.function]);
        let is_apart = root.is_variable()
            || root.instruction().is_some_and(|own| own.opcode() == Opcode::Alloca)
            || self.parameter(root).is_some_and(|index| written.parameter_has(index, Attribute::named("noalias")));
        is_apart.then(|| root.id())
    }

    fn node(&self, instruction: Instruction<'m>, call: Option<&Call>, block: usize, key: usize) -> Node {
        let (opcode, operands) = (instruction.opcode(), instruction.operands());
        let known = call.filter(|call| !matches!(*call.callee, Callee::Intrinsic(_, None)));
        let effects = known.map_or_else(|| self.plain_effects(instruction, &operands), |call| call.callee.effects());
        let kind = match opcode {
            Opcode::Phi => Kind::Phi,
            Opcode::Terminator => Kind::Branch,
            Opcode::Alloca | Opcode::Cast | Opcode::Repack => Kind::Free,
            _ if instruction.is_plain_access() => Kind::Access,
            _ => Kind::Op,
        };
        let mut node = Node::new(kind, block, key, effects);
        node.operands = operands.iter().filter_map(|operand| self.numbers.get(operand).copied()).collect();
        node.varies = known
            .map_or(matches!(opcode, Opcode::Alloca | Opcode::Atomic | Opcode::Call) && !effects.is_pure(), |call| {
                call.callee.varies()
            });
        let touched = MEMORIES.iter().filter(|memory| effects.reads(**memory) || effects.writes(**memory));
        let mut objects = operands.iter().filter_map(|operand| self.object(*operand));
        node.object = match opcode {
            Opcode::Load | Opcode::Store => self.object(operands[0]),
            _ if known.is_some() && touched.count() == 1 => objects.next().filter(|_| objects.next().is_none()),
            _ => None,
        };
        node.told = known.map_or(node.told, |call| call.told);
        node
    }

    /// The effects of an instruction that no definition describes, as LLVM knows them.
    fn plain_effects(&self, instruction: Instruction<'m>, operands: &[Value<'m>]) -> EffectSet {
        let when = |holds: bool, effects: EffectSet| if holds { effects } else { EffectSet::PURE };
        let access = |(reads, writes): (bool, bool), resource: Resource| {
            when(reads, EffectSet::reading(resource)).and(when(writes, EffectSet::writing(resource)))
        };
        let (opcode, claimed) = (instruction.opcode(), instruction.claimed_access());
        let own = || operands.first().map_or(Resource::Memory, |address| self.resource(*address));
        match opcode {
            Opcode::Load | Opcode::Store => access((opcode == Opcode::Load, opcode == Opcode::Store), own())
                .and(when(!instruction.is_plain_access(), EffectSet::VOLATILE)),
            Opcode::Atomic => access((true, true), own()).and(EffectSet::VOLATILE),
            Opcode::Call => {
                let is_bounded = instruction.callee().is_some_and(|callee| callee.is_intrinsic())
                    && instruction.has(Attribute::NO_MEMORY);
                let pointers = operands.iter().filter(|operand| operand.ty().space().is_some());
                let through =
                    pointers.fold(EffectSet::PURE, |all, pointer| all.and(access(claimed, self.resource(*pointer))));
                let anywhere = access(claimed, Resource::Memory).and(when(claimed.1, EffectSet::VOLATILE));
                (if is_bounded { through } else { anywhere })
                    .and(when(instruction.has(Attribute::CONVERGENT), EffectSet::CONVERGENT))
            }
            _ => EffectSet::PURE,
        }
    }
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
