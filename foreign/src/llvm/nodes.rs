//! Reads a function of LLVM IR into the description that the rules work on.

use super::{
    calls::{Catalogue, is_marker},
    kinds::{integer, kind},
};
use nvvm_analysis::description::{self, Kind, Marks, Node, Use, never_waits};
use nvvm_model::{EffectSet, Resource, op::Space};
use nvvm_runtime::toolbox::llvm::{Attribute, Function, Instruction, Layout, Opcode, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub const INVARIANT: &str = "invariant.load";
pub const SCOPES: &str = "alias.scope";

pub struct Describer<'m> {
    pub layout: Layout,
    pub catalogue: Catalogue<'m>,
    /// The number of each function that is not an intrinsic.
    pub functions: FxHashMap<String, usize>,
    pub keys: FxHashMap<Vec<usize>, usize>,
}

fn space(value: Value) -> Option<Resource> {
    value.ty().space().map(Space::resource)
}

fn access(kind: Kind, key: usize, address: Value, is_ordered: bool) -> Node {
    Node::access(kind, key, space(address).unwrap_or(Resource::Memory), is_ordered)
}

impl<'m> Describer<'m> {
    fn key(&mut self, operation: Vec<usize>) -> usize {
        let fresh = self.keys.len() + 1;
        *self.keys.entry(operation).or_insert(fresh)
    }

    /// Gives a description its blocks and nodes. Returns the index in `instructions` that each node stands for.
    pub fn fill(
        &mut self,
        described: &mut description::Function,
        function: Function<'m>,
        instructions: &[Instruction<'m>],
    ) -> Vec<usize> {
        let blocks = Vec::from_iter(instructions.chunk_by(|first, second| first.block() == second.block()));
        let numbers: FxHashMap<usize, usize> = blocks.iter().map(|block| block[0].block()).zip(0..).collect();
        // Each node's operands are found last, since a value can be used before it is reached.
        let (mut nodes, mut operands, mut origins) = (Vec::new(), Vec::new(), Vec::new());
        let mut values = FxHashMap::<Value, usize>::default();
        for (index, parameter) in function.parameters().enumerate() {
            let is_apart = function.parameter_has(index, Attribute::named("noalias"));
            nodes.push(Node { is_apart, space: space(parameter), ..Node::pure(Kind::Parameter, 0, Vec::new()) });
            values.insert(parameter, index);
            origins.push(0);
        }
        let mut position = 0;
        for (number, block) in blocks.iter().enumerate() {
            for (&instruction, used) in block.iter().zip(self.catalogue.uses(block, number == 0 && described.is_kernel))
            {
                values.insert(instruction.value(), nodes.len());
                for (mut node, given) in self.nodes(instruction, used, nodes.len()) {
                    node.from = instruction.incoming().iter().map(|block| numbers[block]).collect();
                    operands.push((nodes.len(), given));
                    nodes.push(Node { block: number, ..node });
                    origins.push(position);
                }
                position += 1;
            }
            let onward = block.last().into_iter().flat_map(|last| last.successors());
            described.successors.push(onward.map(|next| numbers[&next]).collect());
        }
        while let Some((user, given)) = operands.pop() {
            let mut found = Vec::with_capacity(given.len());
            for value in given {
                found.push(*values.entry(value).or_insert_with(|| {
                    let variable = std::iter::successors(value.base(), |base| base.base()).last();
                    operands.extend(variable.map(|variable| (nodes.len(), vec![variable])));
                    let constant = Node::pure(Kind::Constant(integer(value)), self.key(vec![value.id()]), Vec::new());
                    nodes.push(Node { space: space(value), is_apart: value.is_variable(), ..constant });
                    nodes.len() - 1
                }));
            }
            nodes[user].operands.splice(..0, found);
        }
        origins.resize(nodes.len(), 0);
        described.nodes = nodes;
        origins
    }

    /// The nodes of an instruction, of which the first is to have the index `first`. Each comes with the values that go
    /// before its own operands.
    fn nodes(&mut self, instruction: Instruction<'m>, used: Option<Use>, first: usize) -> Vec<(Node, Vec<Value<'m>>)> {
        let (key, mut operands) = (self.key(instruction.operation()), instruction.operands());
        let callee = instruction.callee().filter(|_| used.is_none()).map(Function::name).unwrap_or_default();
        let is = |starts: &[&str]| starts.iter().any(|start| callee.starts_with(start));
        let length = || integer(operands[2])?.try_into().ok();
        let mut node = match (used, kind(&self.layout, instruction, &operands)) {
            (Some(used), _) => Node::of(used, key),
            _ if is(&["llvm.memcpy.", "llvm.memmove."]) => {
                let (load, store) = (
                    access(Kind::Load(length()), key, operands[1], false),
                    access(Kind::Store(length()), key, operands[0], false),
                );
                return vec![(load, vec![operands[1]]), (Node { operands: vec![first], ..store }, vec![operands[0]])];
            }
            _ if is(&["llvm.memset."]) => access(Kind::Store(length()), key, operands[0], false),
            // These only tell the optimiser something.
            _ if is(&["llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias."]) => return Vec::new(),
            _ if instruction.is_call() => self.call(instruction, &callee, &operands, key),
            (_, kind @ (Kind::Load(_) | Kind::Store(_) | Kind::Atomic)) => {
                access(kind, key, operands[0], !instruction.is_plain_access())
            }
            (_, Kind::Op) if instruction.opcode() == Opcode::Atomic => {
                Node { kind: Kind::Op, ..Node::access(Kind::Atomic, key, Resource::Memory, true) }
            }
            (_, kind) => Node::pure(kind, key, Vec::new()),
        };
        node.space = space(instruction.value());
        if !node.effects.is_pure() {
            let (scopes, excluded) = (instruction.metadata_items(SCOPES), instruction.metadata_items("noalias"));
            let marks = Marks { invariant: instruction.has_metadata(INVARIANT), scopes, excluded };
            node.marks = (marks != Marks::default()).then(|| Rc::new(marks));
        }
        operands.truncate(if node.kind == Kind::Branch { 1 } else { usize::MAX });
        let ends_block = instruction.is_call() && instruction.opcode() == Opcode::Terminator;
        [(node, operands)]
            .into_iter()
            .chain(ends_block.then(|| (Node::pure(Kind::Branch, key, Vec::new()), Vec::new())))
            .collect()
    }

    /// A call that no definition describes has the effects that LLVM knows of.
    fn call(&self, call: Instruction, callee: &str, operands: &[Value], key: usize) -> Node {
        if is_marker(call) {
            return Node::marker(key);
        }
        let (reads, writes) = call.claimed_access();
        let when = |holds: bool, effects: EffectSet| if holds { effects } else { EffectSet::PURE };
        let touching =
            |memory: Resource| when(reads, EffectSet::reading(memory)).and(when(writes, EffectSet::writing(memory)));
        let number = self.functions.get(callee).copied();
        let kind = if number.is_some() || call.is_indirect_call() { Kind::Call(number) } else { Kind::Op };
        let effects = match kind == Kind::Op && call.has(Attribute::NO_MEMORY) {
            true => operands.iter().filter_map(|own| space(*own)).map(touching).fold(EffectSet::PURE, EffectSet::and),
            false => touching(Resource::Memory).and(when(writes, EffectSet::VOLATILE)),
        };
        let convergent = call.has(Attribute::CONVERGENT);
        let node = Node::new(kind, key, effects.and(when(convergent, EffectSet::CONVERGENT)));
        Node { varies: !node.effects.is_pure(), is_opaque: writes && !never_waits(callee), ..node }
    }
}
