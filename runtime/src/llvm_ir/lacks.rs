//! Compares what one call does with what its flags and attributes say.

use crate::ffi::llvm::{Attribute, Instruction};
use nvvm_model::{
    EffectSet, Resource,
    hazard::Told,
    intrinsic::Intrinsic,
    plan::{Guard, Guards},
    recognise::InlineAssembly,
};

/// The effects that a call can have and still be declared free of side effects.
const SLIGHT: EffectSet = EffectSet::CONVERGENT.and(EffectSet::PARTIAL).and(EffectSet::INVARIANT);

/// Those of a load, which a memory clobber states in full.
const LOADS: EffectSet = SLIGHT.and(EffectSet::reading(Resource::Memory));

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

pub fn judge_assembly(call: Instruction, assembly: &InlineAssembly, present: Guards) -> (Told, Lacks) {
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

pub fn judge_intrinsic(call: Instruction, known: &Intrinsic, present: Guards) -> (Told, Lacks) {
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
