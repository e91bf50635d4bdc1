//! What each piece of assembly and each NVVM intrinsic does, what LLVM is told of it, and what would close the gap.

use crate::ffi::llvm::{Attribute, Instruction, Opcode};
use nvvm_model::{
    EffectSet, Registry, Resource,
    hazard::Told,
    intrinsic::{self, Intrinsic},
    op::{Effect, Variant},
    plan::{CONVERGENCE_MARKER, Guard, Guards},
    recognise::InlineAssembly,
};
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

/// The effects that a call can have and still be declared free of side effects.
const SLIGHT: EffectSet = EffectSet::CONVERGENT.and(EffectSet::PARTIAL).and(EffectSet::INVARIANT);

/// Those of a load, which a memory clobber states in full.
const LOADS: EffectSet = SLIGHT.and(EffectSet::reading(Resource::Memory));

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

/// What a call lacks.
#[derive(Clone, Default, PartialEq)]
pub struct Lacks {
    pub side_effects: bool,
    pub memory_clobber: bool,
    /// Its constraints with the memory clobber and the early clobbers added.
    pub constraints: Option<String>,
    /// Its attributes promise less access to memory than it makes.
    pub true_attributes: bool,
    pub guards: Guards,
    /// The assembly that must take its callee's place.
    pub replacement: Option<String>,
}

pub struct Call {
    pub callee: Rc<Callee>,
    pub told: Told,
    pub lacks: Lacks,
}

/// Looks each callee up once.
pub struct Catalogue<'r> {
    registry: &'r Registry,
    known: RefCell<FxHashMap<(String, Option<String>), Rc<Callee>>>,
}

impl<'r> Catalogue<'r> {
    pub fn new(registry: &'r Registry) -> Self {
        Self { registry, known: RefCell::default() }
    }

    fn callee(&self, call: Instruction) -> Option<Rc<Callee>> {
        let name = || call.callee().map(|callee| callee.name()).filter(|name| name.starts_with(intrinsic::PREFIX));
        let key = (call.assembly().or_else(name)?, call.assembly_flags().map(|(constraints, _)| constraints));
        let look_up = |(text, constraints): &(String, Option<String>)| match constraints {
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

fn judge_assembly(call: Instruction, assembly: &InlineAssembly, present: Guards) -> (Told, Lacks) {
    let (constraints, side_effects) = call.assembly_flags().unwrap_or_default();
    let (clobbers, (may_read, may_write)) = (constraints.contains("~{memory}"), call.claimed_access());
    let (effects, mending) = (assembly.all_effects, assembly.mending(side_effects));
    let is_true = SLIGHT.contains(effects) || (LOADS.contains(effects) && clobbers && may_read);
    let lacks = Lacks {
        side_effects: !is_true && !side_effects,
        memory_clobber: mending.memory_clobber,
        constraints: mending.constraints,
        true_attributes: !(is_true || (may_read && may_write)),
        guards: Guards::NONE.with(Guard::Convergence, effects.is_convergent() && !present.has(Guard::Convergence)),
        replacement: None,
    };
    let flags = Told::assembly(side_effects, clobbers, present.has(Guard::Convergence));
    // Assembly that may never return is not moved down, and stays unless it has a result that goes unused.
    let (returns, has_result) = (!may_write && call.has(Attribute::named("willreturn")), constraints.starts_with('='));
    let told = Told {
        merges: flags.merges || !(may_read || may_write),
        merges_when_near: (flags.merges && has_result) || !may_write,
        deletes: (flags.deletes && has_result) || returns,
        sinks: returns,
        ordered: flags.ordered && may_read && (may_write || effects.is_mergeable()),
        keeps_its_block: call.has(Attribute::CONVERGENT),
        ..flags
    };
    (told, lacks)
}

fn judge_intrinsic(call: Instruction, known: &Intrinsic, present: Guards) -> (Told, Lacks) {
    let (effects, (may_read, may_write)) = (known.effects, call.claimed_access());
    let is_loose = known.lacks.has(Guard::Convergence) || known.lacks.has(Guard::Anchor);
    let guards = Guards::NONE
        .with(Guard::Memory, known.lacks.has(Guard::Memory) && !present.has(Guard::Memory))
        .with(Guard::Convergence, is_loose && !present.has(Guard::Convergence))
        .with(Guard::Padding, (is_loose || known.lacks.has(Guard::Padding)) && !present.has(Guard::Padding));
    // No attribute of a call can take back what the intrinsic's declaration promises of its result.
    let is_unsound = !(may_read || may_write) && (!effects.is_mergeable() || call.value().ty().space().is_some());
    let operands = || call.operands().into_iter().map(|operand| operand.ty()).collect::<Vec<_>>();
    let flag = if effects.needs_side_effects() { " sideeffect" } else { "" };
    let replacement = is_unsound.then(|| known.replacement(&operands())).flatten();
    let replacement = replacement.map(|[text, constraints]| format!("asm{flag} {text}, {constraints}"));
    let mut told = Told::intrinsic(
        effects,
        guards.with(Guard::Anchor, guards.has(Guard::Convergence) && known.lacks.has(Guard::Anchor)),
    );
    if replacement.is_some() {
        told = Told::truth(EffectSet::PURE);
    } else if guards.has(Guard::Memory) {
        let is_limited = call.has(Attribute::NO_MEMORY);
        let orders_memory = effects.contains(EffectSet::writing(Resource::Memory));
        told.merges_when_near = is_limited && !orders_memory;
        told.ordered = !(is_limited && orders_memory);
        told.ordered_in_machine_code = is_limited && !orders_memory;
    }
    (
        told,
        Lacks { true_attributes: replacement.is_some() && !effects.is_pure(), guards, replacement, ..Lacks::default() },
    )
}
