//! Finds the ops behind a call to one of LLVM's NVVM intrinsics.
//!
//! A definition names its intrinsic only if it calls that itself. Where MLIR chooses, the op is in a table, which is
//! generated from what MLIR was seen to choose.

mod table;

use nvvm_model::{
    EffectSet, Registry, Result, Target,
    op::{
        Case, Expr, Form, Lowering, OpInfo, Role, Search, Step, Ty, UNKNOWN_MARK, Value, Variant, VersionWindow,
        literal_pieces,
    },
    pipeline::LLVM_NEWEST_PTX,
    plan::{Guards, Plan},
};

/// The names of NVVM's intrinsics start with this.
pub const PREFIX: &str = "llvm.nvvm.";

const MAX_STEPS: usize = 20_000;

/// What the definitions know of an intrinsic.
#[derive(Clone, Debug)]
pub struct Intrinsic {
    /// The variants that it may be. The fields in which they differ are unknown.
    pub variants: Vec<Variant>,
    pub effects: EffectSet,
    /// What LLVM is not told of it, by the guard that would tell it.
    pub lacks: Guards,
    pub claim: Claim,
}

/// What an intrinsic's declaration says of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Claim {
    /// It may touch any.
    #[default]
    Any,
    /// It touches only some, or none.
    Limited,
    /// It only writes, as a plain store does.
    Store,
}

/// An intrinsic's name, its claim, how many pointers it takes, and its ops. After each op come the `field=case` that
/// all its variants behind this intrinsic have.
type Row = (&'static str, Claim, usize, &'static str);

/// The row of the table for a callee, whose name may end with types.
fn row(name: &str) -> Option<&'static Row> {
    let mut starts = std::iter::successors(name.strip_prefix(PREFIX), |name| Some(name.rsplit_once('.')?.0));
    starts
        .find_map(|start| table::INTRINSICS.binary_search_by_key(&start, |row| row.0).ok())
        .map(|at| &table::INTRINSICS[at])
}

/// The claim of the intrinsic that a variant lowers to. Of an op's intrinsics, it is one that takes as many pointers.
pub(crate) fn claim_of(variant: &Variant) -> Claim {
    let operands = variant.fields().filter(|(field, _)| field.is_operand()).flat_map(|(_, value)| value.types());
    let pointers = operands.filter(|ty| ty.space().is_some()).count();
    let rows = table::INTRINSICS.iter().filter(|row| row.3.split(' ').any(|op| op == variant.op.name));
    rows.max_by_key(|row| (row.2 == pointers, row.1)).map_or(Claim::Any, |row| row.1)
}

impl Intrinsic {
    /// `name` is the whole name of the callee, which may end with types.
    pub fn identify(registry: &Registry, name: &str) -> Option<Self> {
        let row = row(name);
        let listed = || {
            let words = Vec::from_iter(row.into_iter().flat_map(|row| row.3.split(' ')));
            // An op of the caller's own may hide the one that is meant, which comes first.
            let variant =
                |user: &[&str]| Some(with_cases(registry.ops().iter().find(|own| own.name == user[0])?, &user[1..]));
            words.chunk_by(|_, next| next.contains('=')).filter_map(variant).collect()
        };
        let called = best(registry.ops().iter().flat_map(|op| calling(op, name)));
        let variants: Vec<Variant> = if called.is_empty() { listed() } else { called };
        let guards = variants.iter().flat_map(|variant| native_forms(variant).map(|form| variant.guards_of(form)));
        let lacks = guards.flat_map(Guards::iter).fold(Guards::NONE, |all, guard| all.with(guard, true));
        let effects = variants.iter().map(Variant::effects).reduce(EffectSet::and)?;
        Some(Self { variants, effects, lacks, claim: row.map_or(Claim::Any, |row| row.1) })
    }

    /// Checks the target, and narrows the window to the versions that have all that LLVM may write for it.
    pub fn admit(&self, window: &mut VersionWindow, target: Target) -> Result<()> {
        let mut outcomes = Vec::new();
        for variant in &self.variants {
            let rules = variant.op.requirements.iter().flat_map(|rule| [rule.when, rule.ptx, rule.sm]);
            walk(variant.clone(), rules, &mut |class, _| {
                if !class.needs_are_decided() {
                    return Step::Descend;
                }
                let mut narrowed = *window;
                let is_written = class.needs().ptx <= LLVM_NEWEST_PTX;
                outcomes.extend(is_written.then(|| narrowed.admit(class, target).map(|_| narrowed)));
                Step::Skip
            });
        }
        let newest = outcomes.into_iter().rev().max_by_key(|outcome| outcome.as_ref().ok().map(VersionWindow::first));
        *window = newest.unwrap_or(Ok(*window))?;
        Ok(())
    }

    /// The text and the constraints, both quoted, of the assembly that the builders write in place of a call
    /// with these operands. It is `None` unless the definition `replaces` the intrinsic, or replaces MLIR's op for a
    /// fault of the intrinsic's declaration.
    ///
    /// No guard can take back what a declaration promises of a result: that it never changes, that it is always
    /// defined, or that it is an address of other memory.
    pub fn replacement(&self, operands: &[Ty], gives_address: bool) -> Option<[String; 2]> {
        let [found] = &self.variants[..] else { return None };
        let (mut variant, mut operands) = (Variant::empty(found.op), operands.iter());
        for (index, (field, known)) in found.fields().enumerate() {
            variant.values[index] = match known {
                _ if field.is_operand() => operands.next().map_or(Value::Absent, |ty| Value::regs(index, [*ty])),
                Value::Case(..) => known.clone(),
                _ => Value::Absent,
            };
            variant.complete(index);
            variant.check_field(index).ok()?;
        }
        let promises_too_much = [EffectSet::VOLATILE, EffectSet::PARTIAL].contains(&self.effects)
            || (self.effects.is_pure() && gives_address);
        let is_given_up = |form: &Lowering| {
            !form.built
                && variant.holds(&form.when) == Some(true)
                && (promises_too_much || matches!(form.form, Form::Intrinsic { .. }))
        };
        found.op.lowerings.iter().any(is_given_up).then_some(())?;
        let plan = Plan::guarded(&variant, Guards::NONE).ok()?;
        let [step] = &plan.steps[..] else { return None };
        let text = |name: &str| Some(step.attributes.iter().find(|(own, _)| *own == name)?.1.clone());
        (operands.next().is_none() && step.operands.is_sorted()).then_some([text("asm_string")?, text("constraints")?])
    }
}

/// The variants with the highest score.
fn best<S: Ord + Copy>(scored: impl Iterator<Item = (S, Variant)>) -> Vec<Variant> {
    let scored: Vec<(S, Variant)> = scored.collect();
    let highest = scored.iter().map(|(score, _)| *score).max();
    scored.into_iter().filter(|(score, _)| Some(*score) == highest).map(|(_, variant)| variant).collect()
}

/// What a replaced form lacks is left out: that is the fault of MLIR's own assembly, and not of an intrinsic.
fn native_forms(variant: &Variant) -> impl Iterator<Item = &'static Lowering> {
    let applies = |lowering: &&Lowering| lowering.built && variant.holds(&lowering.when) != Some(false);
    variant.op.lowerings.iter().filter(|lowering| !matches!(lowering.form, Form::Asm { .. })).filter(applies)
}

fn walk(start: Variant, deciding: impl IntoIterator<Item = Expr>, visit: &mut dyn FnMut(&Variant, bool) -> Step) {
    let mut search = Search::from(start).only(deciding);
    search.steps_left = MAX_STEPS;
    search.walk(visit);
}

/// For each form of `op` that calls this intrinsic by name, a variant that does, and the length of that name.
fn calling(op: &'static OpInfo, name: &str) -> impl Iterator<Item = (usize, Variant)> {
    op.lowerings.iter().filter_map(move |lowering| {
        let Form::Intrinsic { name: template, .. } = &lowering.form else { return None };
        let mut found: Vec<(usize, Variant)> = Vec::new();
        walk(Variant::unknown(op), [*template], &mut |variant, _| {
            let text = variant.text(template);
            let mut pieces = literal_pieces(&text);
            let rest = pieces.next().and_then(|start| name.strip_prefix(start));
            match rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))) {
                Some(_) if text.contains(UNKNOWN_MARK) => return Step::Descend,
                Some(types) if types.split('.').skip(1).all(is_type) && types.split('.').next() == Some("") => {
                    found.push((text.len(), variant.clone()));
                }
                _ => {}
            }
            Step::Skip
        });
        // What the variants of one name disagree on is not known.
        let length = found.iter().map(|(length, _)| *length).max()?;
        let common = best(found.into_iter()).into_iter().reduce(|mut common, other| {
            let differing = common.values.iter_mut().zip(other.values).filter(|(own, other)| **own != *other);
            differing.for_each(|(own, _)| *own = Value::Unknown);
            common
        });
        Some((length, common?))
    })
}

/// Whether a part of a name is a type that LLVM has added, such as `p3`, `i32` or `v2bf16`.
fn is_type(word: &str) -> bool {
    word.trim_start_matches(['v', 'p', 'i', 'b', 'f']).starts_with(|c: char| c.is_ascii_digit())
}

/// An op of which only these `field=case` are known.
fn with_cases(op: &'static OpInfo, cases: &[&str]) -> Variant {
    let mut variant = Variant::unknown(op);
    for (field, value) in op.fields.iter().zip(&mut variant.values) {
        let is_listed = |case: &Case| cases.iter().any(|own| own.split_once('=') == Some((field.name, case.name)));
        if let Role::Enum(info) = field.role
            && let Some(case) = info.cases.iter().position(is_listed)
        {
            *value = Value::Case(info, case);
        }
    }
    variant
}
