//! Checks an op as a whole: that nothing essential is missing, and that it has sound variants.

use super::{effects::effect_name, expr::choice, op::Draft, scope::Env};
use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_OPERAND_FORMS, MAX_SEARCH_TERMS, MAX_VARIANTS},
    syntax::ast::{Member, OpKind},
};
use nvvm_model::{
    OpInfo,
    op::{Effect, Expr, Form, Func, Lowering, MAX_SEARCH_STEPS, Place, Role, Search, Step, Value, Variant},
};
use std::fmt::Display;

const MAX_ALTERNATIVES: usize = 32;

fn contradict(first: Effect, second: Effect) -> bool {
    match first {
        Effect::Pure => !matches!(second, Effect::Pure | Effect::Convergent | Effect::Partial | Effect::Uniform),
        Effect::Invariant => matches!(second, Effect::Volatile | Effect::Writes(_) | Effect::Async(_) | Effect::Exits),
        _ => false,
    }
}

/// An upper bound on an op's variants, found without listing them.
fn variant_bound(op: &'static OpInfo, first: &Variant) -> u64 {
    let options = |index: usize| first.given_options(index).len().max(1) as u64 + u64::from(op.fields[index].optional);
    let mut counted = vec![false; op.fields.len()];
    let mut bound = 1u64;
    for table in op.tables {
        let keys: Vec<(usize, usize)> = table
            .keys
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, key)| !std::mem::replace(&mut counted[*key], true))
            .collect();
        let rows = table.rows.iter().map(|row| {
            let width = |&(position, key): &(usize, usize)| match &row.0[position] {
                Expr::Absent => options(key),
                pattern => first.eval(pattern).samples().len().max(1) as u64,
            };
            keys.iter().map(width).fold(1u64, u64::saturating_mul)
        });
        bound = bound.saturating_mul(if keys.is_empty() { 1 } else { rows.fold(0, u64::saturating_add) });
    }
    (0..op.fields.len()).filter(|index| !counted[*index]).map(options).fold(bound, u64::saturating_mul)
}

/// The most values that an expression lists in any variant.
fn most_listed(unknown: &Variant, expr: &Expr) -> usize {
    let most = |expr: &Expr| most_listed(unknown, expr);
    match *expr {
        Expr::If(parts) => parts[1..].iter().map(most).max().unwrap_or(0),
        Expr::Let(index) => most(&unknown.op.lets[index]),
        Expr::Column(table, column) => {
            unknown.op.tables[table].rows.iter().map(|row| most(&row.1[column])).max().unwrap_or(0)
        }
        Expr::List(items) => items.iter().map(most).sum(),
        _ => unknown.eval(expr).samples().len().max(1),
    }
}

/// Whether some condition is among these alternatives together with its opposite.
fn leave_no_gap(mut conditions: Vec<Expr>) -> bool {
    let mut alternatives = Vec::new();
    while let Some(condition) = conditions.pop() {
        match condition {
            Expr::Call(Func::Or, sides) => conditions.extend(sides),
            other => alternatives.push(other),
        }
    }
    // Comparing all pairs of very many would cost more than it saves.
    alternatives.truncate(MAX_ALTERNATIVES);
    alternatives.iter().any(|one| matches!(one, Expr::Call(Func::Not, [other]) if alternatives.contains(other)))
}

/// Whether `is_unsound` would pass every completion of this variant, so that none need be listed.
fn is_surely_sound(variant: &Variant) -> bool {
    let op = variant.op;
    let surely = |when: &Expr| variant.holds(when) == Some(true);
    let says_what_it_does = op.effect_rules.iter().any(|(effect, when)| match *effect {
        Effect::Convergent | Effect::Partial => false,
        Effect::Reads(Place(_, Some(field))) | Effect::Writes(Place(_, Some(field))) => {
            let operand = &op.fields[field];
            (variant.values[field].truth() == Some(true) || (operand.is_required() && !operand.is_variadic()))
                && surely(when)
        }
        _ => surely(when),
    });
    let may = |when: &Expr| variant.holds(when) != Some(false);
    let mut excluding = op.effect_rules.iter().filter(|(effect, _)| matches!(effect, Effect::Pure | Effect::Invariant));
    let is_contradicted = |(first, when): &(Effect, Expr)| {
        may(when) && op.effect_rules.iter().any(|(second, when)| contradict(*first, *second) && may(when))
    };
    let ties_several = variant
        .fields()
        .any(|(field, value)| matches!(field.role, Role::Tied(_)) && field.is_variadic() && *value != Value::Absent);
    let built = || op.lowerings.iter().filter(|lowering| lowering.built);
    let may_not_be_asm = |lowering: &Lowering| !matches!(lowering.form, Form::Asm { .. }) && may(&lowering.when);
    let has_lowering = match built().position(|lowering| surely(&lowering.when)) {
        Some(last) => !ties_several || !built().take(last + 1).any(may_not_be_asm),
        None => !ties_several && leave_no_gap(built().map(|lowering| lowering.when).collect()),
    };
    says_what_it_does && (has_lowering || op.lowerings.is_empty()) && !excluding.any(is_contradicted)
}

impl Draft<'_, '_> {
    pub(super) fn fail(&mut self, problem: &str, help: &str) {
        self.error(Diagnostic::new(format!("`{}` {problem}", self.name), self.span).help(help));
    }

    pub(super) fn require_essentials(&mut self, members: &[(&Member, Env)]) {
        let has = |wanted: fn(&Member) -> bool| members.iter().any(|(member, _)| wanted(member));
        if !has(|member| matches!(member, Member::Effects(_))) {
            self.fail(
                "declares no effects",
                "say what the instruction does, such as `effects pure;` or `effects reads(global), volatile;`",
            );
        }
        if !has(|member| matches!(member, Member::Lower(lower) if lower.keyword.text == "lower")) {
            self.fail("has no lowering", "add `lower dialect;`, `lower intrinsic \"..\";` or `lower asm \"..\";`");
        }
        if self.ptx.is_none() {
            let built = self.lowerings.iter().filter(|lowering| lowering.built);
            self.ptx = built.rev().try_fold(Expr::Absent, |rest, lowering| match lowering.form {
                Form::Asm { text, .. } if lowering.when == Expr::Bool(true) => Some(text),
                Form::Asm { text, .. } => Some(choice(lowering.when, text, rest)),
                _ => None,
            });
        }
        if self.ptx.is_none() {
            self.fail(
                "does not say which instruction it becomes",
                "add `ptx \"opcode.modifiers\";`, which its tests look for",
            );
        }
    }

    /// Reports the first two effects that cannot both be true, among those that `applies` picks.
    fn check_contradictions(&mut self, applies: impl Fn(&Expr) -> bool, place: &dyn Display) -> bool {
        let effects = || self.effects.iter().filter(|(_, when, _)| applies(when));
        let pair = effects().find_map(|first| Some((*first, *effects().find(|second| contradict(first.0, second.0))?)));
        if let Some(((first, _, first_span), (second, _, span))) = pair {
            let (first, second) = (effect_name(first), effect_name(second));
            let diagnostic = Diagnostic::new(format!("`{place}` cannot be both `{first}` and `{second}`"), span);
            self.error(
                diagnostic
                    .related(first_span, format!("declared `{first}` here"))
                    .help("keep the one that the PTX ISA supports, or give each a condition"),
            );
        }
        pair.is_some()
    }

    pub(super) fn check_unconditional_effects(&mut self) {
        let name = self.name;
        self.check_contradictions(|when| *when == Expr::Bool(true), &name);
    }

    pub(super) fn check_sanity(&mut self) {
        let op = self.def.info;
        if self.check_contradictions(|when| *when == Expr::Bool(true), &op.name) {
            return;
        }
        let unknown = Variant::unknown(op);
        let listed = |choices: &Expr| most_listed(&unknown, choices);
        if let Some(field) = op.fields.iter().find(|field| listed(&field.count) * listed(&field.ty) > MAX_OPERAND_FORMS)
        {
            let problem = format!("gives `{}` more than {MAX_OPERAND_FORMS} pairs of a count and a type", field.name);
            return self.fail(&problem, "write the counts as a range, or the types as `any`");
        }
        let too_many = format!("has more than {MAX_VARIANTS} variants");
        let split = "split it into several ops, or list the allowed combinations in a `table`";
        if variant_bound(op, &unknown) > MAX_VARIANTS {
            return self.fail(&too_many, split);
        }
        let Some(first) = self.completion(&unknown) else {
            if self.checker.has_given_up() {
                return;
            }
            return self.fail("accepts no call", "its types, domains, tables and checks rule out every combination");
        };
        if variant_bound(op, &first) > MAX_VARIANTS {
            return self.fail(&too_many, split);
        }
        let needs = first.needs();
        if !op.platform.usable().any(|gpu| needs.version_on(gpu, op.platform).is_some()) {
            self.fail(
                "runs on no target",
                "its `requires` rules contradict each other, or name only targets that the toolchain lacks",
            );
        }
        let has_results = op.fields.iter().any(|field| field.is_result());
        if self.kind == OpKind::Op && !has_results && unknown.effects().is_removable() {
            self.fail(
                "has no result and no effect that would keep it",
                "declare what it writes, or that it is `volatile`",
            );
        }
        // Only the fields that bear on soundness are varied, so this does not grow with the op's variants.
        let tied =
            (0..op.fields.len()).filter(|index| matches!(op.fields[*index].role, Role::Tied(_))).map(Expr::Field);
        if !is_surely_sound(&unknown) {
            self.search(Search::new(op).only(op.behaviour().chain(tied)), |draft, variant, whole| match whole {
                _ if is_surely_sound(variant) => Step::Skip,
                true if draft.completion(variant).is_some_and(|variant| draft.is_unsound(&variant)) => Step::Stop,
                _ if draft.checker.has_given_up() => Step::Stop,
                _ => Step::Descend,
            });
        }
    }

    /// The plainest accepted variant that has the values of `partial`.
    fn completion(&mut self, partial: &Variant) -> Option<Variant> {
        let mut first = None;
        self.search(partial.clone().into(), |_, variant, whole| {
            first = whole.then(|| variant.clone());
            if whole { Step::Stop } else { Step::Descend }
        });
        first
    }

    /// Walks the variants as `Search::walk` does. It is an error if that takes too long.
    fn search(&mut self, mut search: Search, mut visit: impl FnMut(&mut Self, &Variant, bool) -> Step) {
        let cost = self.def.terms;
        let steps = (MAX_SEARCH_TERMS.saturating_sub(self.checker.spent.searching) / cost).min(MAX_SEARCH_STEPS);
        search.steps_left = steps;
        search.walk(&mut |variant, whole| visit(self, variant, whole));
        self.checker.spent.searching = self.checker.spent.searching.saturating_add((steps - search.steps_left) * cost);
        if search.steps_left == 0 {
            self.checker.spent.searching = usize::MAX;
            self.fail(
                "has too many combinations to check against its rules",
                "split it into several ops, or list the allowed combinations in a `table`",
            );
        }
    }

    fn is_unsound(&mut self, variant: &Variant) -> bool {
        let tied = variant.fields().any(|(field, value)| {
            matches!(field.role, Role::Tied(_)) && field.is_variadic() && *value != Value::Absent
        });
        match variant.lowering() {
            None if self.kind == OpKind::Op => {
                self.fail(&format!("has no lowering for {variant}"), "end with a `lower` that has no condition");
            }
            Some(lowering) if tied && !matches!(lowering.form, Form::Asm { .. }) => self.fail(
                "ties several results, which only assembly can",
                "add a `lower asm` for the variants that have it",
            ),
            _ if variant.effect_rules().all(|effect| matches!(effect, Effect::Convergent | Effect::Partial)) => {
                self.fail(
                    &format!("does not say what {variant} does"),
                    "add `pure`, `volatile`, `invariant`, `reads` or `writes`; `convergent` alone is not enough",
                );
            }
            _ => return self.check_contradictions(|when| variant.holds(when) == Some(true), variant),
        }
        true
    }
}
