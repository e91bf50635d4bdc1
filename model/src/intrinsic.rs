//! Finds the ops behind a call to one of LLVM's NVVM intrinsics.
//!
//! A definition names its intrinsic only if it calls that itself. Where MLIR chooses, the op is found by the
//! words of its name. A test holds that to the intrinsics that MLIR was seen to choose.

use crate::{
    effects::{EffectSet, Resource},
    error::Result,
    op::{
        Expr, Form, Lowering, OpInfo, Role, Search, Step, Ty, UNKNOWN_MARK, Value, Variant, VersionWindow,
        literal_pieces,
    },
    pipeline::LLVM_NEWEST_PTX,
    plan::{Guards, Plan},
    registry::Registry,
    target::Target,
};

/// The names of NVVM's intrinsics start with this.
pub const PREFIX: &str = "llvm.nvvm.";

const MAX_STEPS: usize = 20_000;

/// What the definitions know of an intrinsic.
#[derive(Clone, Debug)]
pub struct Intrinsic {
    /// The variants that it may be. The fields that its name does not tell are unknown.
    pub variants: Vec<Variant>,
    pub effects: EffectSet,
    /// What LLVM is not told of it, by the guard that would tell it.
    pub lacks: Guards,
}

impl Intrinsic {
    /// `name` is the whole name of the callee, which may end with types.
    pub fn identify(registry: &Registry, name: &str) -> Option<Self> {
        let own_words: Vec<String> = words(name.strip_prefix(PREFIX)?).collect();
        let exact = best(registry.ops().iter().flat_map(|op| calling(op, name)));
        let similar =
            || best(registry.ops().iter().filter(|op| !op.is_ordinary()).filter_map(|op| resembling(op, &own_words)));
        let variants = Some(exact).filter(|found| !found.is_empty()).unwrap_or_else(similar);
        let guards = variants.iter().flat_map(|variant| native_forms(variant).map(|form| variant.guards_of(form)));
        let lacks = guards.flat_map(Guards::iter).fold(Guards::NONE, |all, guard| all.with(guard, true));
        let effects = variants.iter().map(Variant::effects).reduce(EffectSet::and)?;
        Some(Self { variants, effects, lacks })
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
    /// with these operands. It is `None` unless the definition has given up every other form.
    pub fn replacement(&self, operands: &[Ty]) -> Option<[String; 2]> {
        let [found] = &self.variants[..] else { return None };
        let (mut variant, mut operands) = (Variant::empty(found.op), operands.iter());
        for (index, field) in found.op.fields.iter().enumerate() {
            if field.is_operand() {
                variant.values[index] = Value::regs(index, [*operands.next()?]);
            }
            variant.complete(index);
            variant.check_field(index).ok()?;
        }
        let is_given_up = |form: &Lowering| !form.built && form.when == Expr::Bool(true);
        let plan = Plan::guarded(&variant, Guards::NONE).ok().filter(|_| found.op.lowerings.iter().any(is_given_up))?;
        let [step] = &plan.steps[..] else { return None };
        let text = |name: &str| Some(step.attributes.iter().find(|(own, _)| *own == name)?.1.clone());
        (operands.next().is_none() && step.operands.is_sorted()).then_some([text("asm_string")?, text("constraints")?])
    }
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(['.', '_', ':']).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase)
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

/// How well an intrinsic's name fits that of `op` or of its instruction.
///
/// Best is a name whose words are all there, and of those the longest. One that only starts alike will do for an
/// op whose intrinsic MLIR chooses, if just one word is missing.
fn resembling(op: &'static OpInfo, own_words: &[String]) -> Option<(impl Ord + Copy + use<>, Variant)> {
    let mut variant = Variant::unknown(op);
    let has = |name: &str| words(name).all(|word| own_words.contains(&word));
    let instruction = variant.text(op.template());
    let opcode = instruction.split([UNKNOWN_MARK, ' ']).next().unwrap_or_default();
    let is_in_dialect = op.lowerings.iter().any(|lowering| matches!(lowering.form, Form::Dialect { .. }));
    let score = |name: &str| {
        let (found, missing): (Vec<_>, Vec<_>) = words(name).partition(|word| own_words.contains(word));
        let leading = words(name).zip(own_words).take_while(|(word, own)| word == *own).count();
        (leading > 0 && missing.len() <= usize::from(is_in_dialect)).then_some((
            missing.is_empty(),
            found.len(),
            leading,
            name == op.name,
        ))
    };
    let score = score(op.name).max(score(opcode)).filter(|_| goes_its_way(variant.effects(), own_words))?;
    for (field, value) in op.fields.iter().zip(&mut variant.values) {
        if let Role::Enum(info) = field.role
            && let [only] = (0..info.cases.len()).filter(|case| has(info.cases[*case].name)).collect::<Vec<_>>()[..]
        {
            *value = Value::Case(info, only);
        }
    }
    let variant = if variant.check_constraints().is_ok() { variant } else { Variant::unknown(op) };
    Some((score, variant))
}

/// A name such as `global.to.shared` has the same words as the copy back, so the effects must tell them apart.
fn goes_its_way(effects: EffectSet, own_words: &[String]) -> bool {
    let Some(to) = own_words.iter().position(|word| word == "to") else { return true };
    let memory = |words: &[String]| {
        words.iter().find_map(|word| Resource::NAMED.into_iter().find(|(name, _)| name == word)).map(|(_, named)| named)
    };
    let route = memory(&own_words[..to]).zip(memory(&own_words[to..]));
    route.is_none_or(|(from, to)| effects.reads(from) && effects.writes(to))
}
