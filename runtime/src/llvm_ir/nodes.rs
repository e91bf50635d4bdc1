//! One instruction as a node of [`nvvm_model::hazard`]: its effects, and the memory that it touches.

use super::{
    calls::{Call, Callee},
    survey::Survey,
};
use crate::ffi::llvm::{Attribute, Instruction, Opcode, Value};
use nvvm_model::{
    EffectSet, Resource,
    hazard::{Kind, Node},
    op::Space,
};
use rustc_hash::FxHashMap;

const MEMORIES: [Resource; 5] =
    [Resource::Global, Resource::Cluster, Resource::Local, Resource::Constant, Resource::Tensor];

/// The parameter, variable or other value that an address is derived from.
pub fn root(address: Value) -> Value {
    std::iter::successors(Some(address), |value| value.base()).take(64).last().unwrap_or(address)
}

/// Works out which memory the instructions of one function touch.
pub struct Memory<'s, 'm> {
    pub survey: &'s Survey<'s>,
    pub function: usize,
    pub numbers: &'s FxHashMap<Value<'m>, usize>,
    pub parameters: usize,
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

    pub fn node(&self, instruction: Instruction<'m>, call: Option<&Call>, block: usize, key: usize) -> Node {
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
            // It only marks where a stack slot is in use.
            Opcode::Call if instruction.callee().is_some_and(|callee| callee.name().starts_with("llvm.lifetime.")) => {
                EffectSet::PURE
            }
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
