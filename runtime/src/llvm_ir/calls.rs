//! Finds the calls of assembly and of NVVM intrinsics, and the definitions and guards of each.

use super::lacks::{Lacks, judge_assembly, judge_intrinsic};
use crate::ffi::llvm::{Attribute, Instruction, Opcode};
use nvvm_model::{
    EffectSet, Registry,
    hazard::Told,
    intrinsic::{self, Intrinsic},
    op::{Effect, Variant},
    plan::{CONVERGENCE_MARKER, Guard, Guards},
    recognise::InlineAssembly,
};
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

/// A block with more calls, loads and stores than this is too long for the code generator to copy.
const SHORT_BLOCK: usize = 4;

/// What the definitions know of a callee.
pub enum Callee {
    Assembly(InlineAssembly),
    Intrinsic(String, Option<Intrinsic>),
}

impl Callee {
    pub fn effects(&self) -> EffectSet {
        match self {
            Self::Assembly(assembly) => assembly.effects,
            Self::Intrinsic(_, known) => known.as_ref().map_or(EffectSet::PURE, |known| known.effects),
        }
    }

    pub fn variants(&self) -> Vec<&Variant> {
        match self {
            Self::Assembly(assembly) => assembly.instructions.iter().flat_map(|found| &found.variants).collect(),
            Self::Intrinsic(_, known) => known.iter().flat_map(|known| &known.variants).collect(),
        }
    }

    /// Whether its results may differ between lanes that give it the same operands.
    pub fn varies(&self) -> bool {
        let varies = |variant: &&Variant| {
            let is_arithmetic = variant.effects().is_pure() && variant.op.fields.iter().any(|field| field.is_operand());
            let is_notation = variant.effects().is_pure() && variant.op.lowerings.is_empty();
            !is_arithmetic && !is_notation && !variant.effect_rules().any(|effect| effect == Effect::Uniform)
        };
        self.variants().iter().any(varies)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Assembly(assembly) => assembly.subject(),
            Self::Intrinsic(name, _) => name.clone(),
        }
    }
}

pub struct Call {
    pub callee: Rc<Callee>,
    pub told: Told,
    pub lacks: Lacks,
}

impl Call {
    /// Whether it touches more than LLVM was told, so that what LLVM inferred from it is false.
    pub fn misleads(&self) -> bool {
        match *self.callee {
            Callee::Assembly(_) => self.lacks.side_effects || self.lacks.true_attributes,
            Callee::Intrinsic(..) => self.lacks.true_attributes || self.lacks.guards.has(Guard::Memory),
        }
    }
}

/// An intrinsic's name, or the text of assembly with its constraints.
type Key = (String, Option<String>);

/// Looks each callee up once.
pub struct Catalogue<'r> {
    registry: &'r Registry,
    known: RefCell<FxHashMap<Key, Rc<Callee>>>,
}

impl<'r> Catalogue<'r> {
    pub fn new(registry: &'r Registry) -> Self {
        Self { registry, known: RefCell::default() }
    }

    fn callee(&self, call: Instruction) -> Option<Rc<Callee>> {
        let name = || call.callee().map(|callee| callee.name()).filter(|name| name.starts_with(intrinsic::PREFIX));
        let key = (call.assembly().or_else(name)?, call.assembly_flags().map(|(constraints, _)| constraints));
        let look_up = |(text, constraints): &Key| match constraints {
            Some(constraints) => Callee::Assembly(self.registry.inline_assembly(text, constraints)),
            None => Callee::Intrinsic(text.clone(), Intrinsic::identify(self.registry, text)),
        };
        Some(self.known.borrow_mut().entry(key).or_insert_with_key(|key| Rc::new(look_up(key))).clone())
    }

    /// Those of a function's instructions that call assembly or an NVVM intrinsic, by their index.
    pub fn calls(&self, instructions: &[Instruction]) -> Vec<(usize, Call)> {
        let (mut calls, mut start) = (Vec::new(), 0);
        for block in instructions.chunk_by(|first, second| first.block() == second.block()) {
            let is_busy = |at: &usize| {
                block[*at].is_call() || matches!(block[*at].opcode(), Opcode::Load | Opcode::Store | Opcode::Atomic)
            };
            let busy: Vec<usize> = (0..block.len()).filter(is_busy).collect();
            let is_held = |at: &usize| block[*at].assembly().is_some() && block[*at].has(Attribute::CONVERGENT);
            let is_padded = busy.len() > SHORT_BLOCK || start == 0 || busy.iter().any(is_held);
            for (position, &at) in busy.iter().enumerate() {
                let Some(callee) = self.callee(block[at]) else { continue };
                let before = guards(busy[..position].iter().rev().map(|at| block[*at]));
                let after = guards(busy[position + 1..].iter().map(|at| block[*at]));
                let has = |guard: Guard| before.has(guard) && after.has(guard);
                let present = Guards::NONE
                    .with(Guard::Memory, has(Guard::Memory))
                    .with(Guard::Convergence, has(Guard::Convergence) || block[at].has(Attribute::CONVERGENT))
                    .with(Guard::Padding, is_padded || before.has(Guard::Padding));
                let (told, lacks) = match &*callee {
                    Callee::Assembly(assembly) => judge_assembly(block[at], assembly, present),
                    Callee::Intrinsic(_, Some(known)) => judge_intrinsic(block[at], known, present),
                    Callee::Intrinsic(_, None) => (Told::truth(EffectSet::PURE), Lacks::default()),
                };
                calls.push((start + at, Call { callee, told, lacks }));
            }
            start += block.len();
        }
        calls
    }
}

/// The kinds of guard that some neighbours start with.
fn guards<'m>(neighbours: impl Iterator<Item = Instruction<'m>>) -> Guards {
    let kind = |call: Instruction| match call.assembly_flags() {
        Some((constraints, true)) if call.assembly().is_some_and(|text| text.is_empty()) => {
            Some(if constraints.contains("~{memory}") { Guard::Memory } else { Guard::Padding })
        }
        _ => call
            .callee()
            .filter(|callee| callee.name() == CONVERGENCE_MARKER && call.has(Attribute::CONVERGENT))
            .map(|_| Guard::Convergence),
    };
    neighbours.take(Guard::ALL.len()).map_while(kind).fold(Guards::NONE, |all, guard| all.with(guard, true))
}
