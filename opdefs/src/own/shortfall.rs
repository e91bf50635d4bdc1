//! Compares claimed effects with known ones. Only a difference that an optimiser can act on counts.

use nvvm_model::{
    EffectSet, Resource,
    op::{Effect, Place, Variant},
};

/// The memory that a kernel can write. `Shared` stands for the cluster's too, since the two overlap.
const WRITABLE: [Resource; 4] = [Resource::Global, Resource::Shared, Resource::Local, Resource::Tensor];

/// How closely a claim must follow what is known.
#[derive(Clone, Copy)]
pub(super) struct Rigour {
    /// Whether the built-in variant is this very instruction, and not just the nearest.
    pub is_exact: bool,
    /// Whether the op has no other instruction.
    pub is_alone: bool,
    /// Whether the op itself sets each carry that it uses, and uses the last that it sets.
    pub keeps_carry: bool,
}

impl Rigour {
    pub const EXACT: Self = Self { is_exact: true, is_alone: true, keeps_carry: false };
}

/// The effects of `known` that `claimed` does not cover, as a definition writes them.
pub(super) fn missing(claimed: EffectSet, known: &Variant, rigour: Rigour) -> Vec<String> {
    let does = known.effects();
    let mut lacking = missing_memory(claimed, known, rigour);
    // What is neither merged nor removed keeps its order with all other such ops, whatever hidden state they share.
    let stays = !claimed.is_removable();
    let hidden = Resource::NAMED.map(|(_, resource)| resource).into_iter();
    for resource in hidden.filter(|resource| !EffectSet::reading(*resource).touches_memory()) {
        if if resource == Resource::Carry { !rigour.keeps_carry } else { !stays } {
            lacking = lacking.and(missing_access(claimed, does, resource));
        }
    }
    let is_covered = [
        (EffectSet::VOLATILE, stays),
        (EffectSet::INVARIANT, claimed.touches_memory() || stays),
        (EffectSet::PARTIAL, !claimed.is_speculatable()),
        // Among other instructions, the wait may be one of them.
        (EffectSet::ASYNC, claimed.is_volatile() || (stays && !rigour.is_alone)),
        (EffectSet::CONVERGENT, false),
        (EffectSet::EXITS, false),
    ];
    let flags = is_covered
        .into_iter()
        .filter(|(flag, is_covered)| does.contains(*flag) && !claimed.contains(*flag) && !is_covered);
    let written = |flag: EffectSet| match known.wait() {
        Some(wait) if flag == EffectSet::ASYNC => Some(format!("async({wait})")),
        _ => EffectSet::NAMED.iter().find(|(_, named)| *named == flag).map(|(name, _)| name.to_string()),
    };
    let accesses = (lacking != EffectSet::PURE).then(|| lacking.to_string());
    accesses.into_iter().chain(flags.filter_map(|(flag, _)| written(flag))).collect()
}

fn missing_access(claimed: EffectSet, does: EffectSet, resource: Resource) -> EffectSet {
    let only_if = |lacks: bool, effect: EffectSet| if lacks { effect } else { EffectSet::PURE };
    only_if(does.reads(resource) && !claimed.reads(resource), EffectSet::reading(resource))
        .and(only_if(does.writes(resource) && !claimed.writes(resource), EffectSet::writing(resource)))
}

fn missing_memory(claimed: EffectSet, known: &Variant, rigour: Rigour) -> EffectSet {
    let does = known.effects();
    let orders_memory = known.effect_rules().any(|effect| {
        matches!(
            effect,
            Effect::Reads(Place(Some(Resource::Memory), None)) | Effect::Writes(Place(Some(Resource::Memory), None))
        )
    });
    let touches_all = |access: fn(Resource) -> EffectSet| does.contains(access(Resource::Memory));
    // The author may know where a generic pointer leads, and which memory a barrier among other instructions is for.
    let may_be_narrowed = !rigour.is_exact
        || ((touches_all(EffectSet::reading) || touches_all(EffectSet::writing))
            && !(orders_memory && rigour.is_alone));
    let mut lacking = EffectSet::PURE;
    for resource in WRITABLE {
        let narrowed = |access: fn(Resource) -> EffectSet, has_some: bool| {
            if may_be_narrowed && has_some { access(resource) } else { EffectSet::PURE }
        };
        let covered = narrowed(EffectSet::reading, claimed.reads(Resource::Memory))
            .and(narrowed(EffectSet::writing, claimed.writes(Resource::Memory)));
        lacking = lacking.and(missing_access(claimed.and(covered), does, resource));
    }
    // Nothing writes constant memory, so any claim but `pure` covers a read of it.
    if does.reads(Resource::Constant) && claimed.is_pure() {
        lacking = lacking.and(EffectSet::reading(Resource::Constant));
    }
    // Where all of memory is meant, the help says so in one word.
    for access in [EffectSet::reading, EffectSet::writing] {
        if touches_all(access) && WRITABLE.iter().any(|resource| lacking.contains(access(*resource))) {
            lacking = lacking.and(access(Resource::Memory));
        }
    }
    lacking
}
