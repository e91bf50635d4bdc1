//! Finds the guards that a change upstream makes needless, or newly needed.

use super::{changes::first_of, report::GuardChange};
use crate::upstream::{DIALECT_PREFIX, Facts, Intrinsic, dialect_op};
use nvvm_model::{
    EffectSet, OpInfo, Resource,
    op::{Form, Lack, Search, Variant},
    plan::Guard,
};
use nvvm_opdefs::Definitions;

const NEEDED: &str = "needed";
const NEEDLESS: &str = "needless";
/// Assembly in place of an op that the layer below would merge.
const VOLATILITY: &str = "volatility";

/// One op, and what has been found about its guards.
struct Review<'a> {
    op: &'static OpInfo,
    found: &'a mut Vec<GuardChange>,
}

pub fn reconsider(definitions: &Definitions, old: &Facts, new: &Facts) -> Vec<GuardChange> {
    let mut found = Vec::new();
    for op in definitions.infos() {
        let own = old.intrinsics.iter().filter(|(_, intrinsic)| intrinsic.users.contains_key(op.name));
        let intrinsics: Vec<(&str, &Intrinsic, &Intrinsic)> =
            own.map(|(name, before)| (name.as_str(), before, new.intrinsics.get(name).unwrap_or(before))).collect();
        let mut review = Review { op, found: &mut found };
        review.dialect_purity(old, new, intrinsics.iter().any(|(_, _, after)| after.is_mergeable()));
        if intrinsics.iter().any(|(_, before, after)| before.properties != after.properties) {
            let mut dialect_ops = op.lowerings.iter().filter_map(|lowering| new.ops.get(dialect_op(&lowering.form)?));
            review.intrinsic_properties(&intrinsics, dialect_ops.any(|op| op.is_pure()));
        }
    }
    found
}

fn touches_memory(effects: EffectSet) -> bool {
    effects.reads(Resource::Memory) || effects.writes(Resource::Memory)
}

impl Review<'_> {
    fn note(&mut self, guard: &'static str, verdict: &'static str, why: String) {
        let change = GuardChange { name: self.op.name, guard, verdict, why };
        if !self.found.contains(&change) {
            self.found.push(change);
        }
    }

    /// The variants that are not lowered to assembly.
    fn native_variants(&self) -> Vec<Variant> {
        let mut all = Search::new(self.op).all();
        all.retain(|variant| variant.lowering().is_some_and(|lowering| !matches!(lowering.form, Form::Asm { .. })));
        all
    }

    fn is_replaced_for_volatility(&self) -> bool {
        self.op.lowerings.iter().any(|lowering| !lowering.built) && !Variant::unknown(self.op).effects().is_mergeable()
    }

    fn dialect_purity(&mut self, old: &Facts, new: &Facts, llvm_merges: bool) {
        for lowering in self.op.lowerings {
            let Some(name) = dialect_op(&lowering.form) else { continue };
            let Some((before, after)) = old.ops.get(name).zip(new.ops.get(name)) else { continue };
            if before.is_pure() == after.is_pure() {
                continue;
            }
            let mut variants = self.native_variants();
            variants.retain(|variant| variant.lowering().is_some_and(|used| std::ptr::eq(used, lowering)));
            let any = |test: &dyn Fn(&Variant) -> bool| variants.iter().any(test);
            let lacks_cse =
                |variant: &Variant| [Lack::Cse, Lack::Merging].iter().any(|lack| variant.lacks(lowering, *lack));
            let why = format!(
                "MLIR {} {DIALECT_PREFIX}{name} pure",
                if after.is_pure() { "now calls" } else { "no longer calls" }
            );
            let verdict = if after.is_pure() && any(&|variant| !EffectSet::CONVERGENT.contains(variant.effects())) {
                (VOLATILITY, NEEDED)
            } else if after.is_pure()
                && any(&|variant| variant.effects().is_convergent() && !variant.guards().has(Guard::Anchor))
            {
                (Guard::Anchor.name(), NEEDED)
            } else if after.is_pure() && any(&lacks_cse) {
                ("`lacks cse`", NEEDLESS)
            } else if !after.is_pure() && any(&|variant| variant.effects().is_pure() && !lacks_cse(variant)) {
                ("`lacks cse`", NEEDED)
            } else if !after.is_pure() && !lowering.built && self.is_replaced_for_volatility() && !llvm_merges {
                (VOLATILITY, NEEDLESS)
            } else {
                continue;
            };
            self.note(verdict.0, verdict.1, why);
        }
    }

    fn intrinsic_properties(&mut self, intrinsics: &[(&str, &Intrinsic, &Intrinsic)], mlir_merges: bool) {
        let variants = self.native_variants();
        let guarded = |guard: Guard| variants.iter().any(|variant| variant.guards().has(guard));
        let bare = |guard: Guard, matters: fn(EffectSet) -> bool| {
            variants.iter().any(|variant| matters(variant.effects()) && !variant.guards().has(guard))
        };
        let unmergeable = variants.iter().any(|variant| !variant.effects().is_mergeable());
        let replaced = self.is_replaced_for_volatility() && !mlir_merges;
        let mut rule = |guard, verdict, applies: bool, what: &str, changed: &dyn Fn(&Intrinsic, &Intrinsic) -> bool| {
            let names: Vec<&str> =
                intrinsics.iter().filter(|(_, before, after)| changed(before, after)).map(|(name, ..)| *name).collect();
            if applies && !names.is_empty() {
                self.note(guard, verdict, format!("{} {what}", first_of(&names)));
            }
        };
        // A guard serves all of an op's intrinsics, so it can go only when none of them needs it.
        let all = |sound: fn(&Intrinsic) -> bool| intrinsics.iter().all(|(_, _, after)| sound(after));

        for guard in [Guard::Convergence, Guard::Anchor] {
            let needless = guarded(guard) && all(Intrinsic::is_convergent);
            rule(guard.name(), NEEDLESS, needless, "is now convergent", &|before, _| !before.is_convergent());
        }
        let needed = bare(Guard::Convergence, EffectSet::is_convergent);
        rule(Guard::Convergence.name(), NEEDED, needed, "is no longer convergent", &|before, after| {
            before.is_convergent() && !after.is_convergent()
        });
        let needless = guarded(Guard::Memory) && all(Intrinsic::touches_all_memory);
        rule(Guard::Memory.name(), NEEDLESS, needless, "now touches all memory", &|before, _| {
            !before.touches_all_memory()
        });
        rule(
            Guard::Memory.name(),
            NEEDED,
            bare(Guard::Memory, touches_memory),
            "now touches less memory",
            &|before, after| before.memory_reach() & !after.memory_reach() != 0,
        );
        let needless = replaced && all(|intrinsic| !intrinsic.is_mergeable());
        rule(VOLATILITY, NEEDLESS, needless, "is no longer merged", &|before, _| before.is_mergeable());
        rule(VOLATILITY, NEEDED, unmergeable, "can now be merged", &|before, after| {
            !before.is_mergeable() && after.is_mergeable()
        });
    }
}
