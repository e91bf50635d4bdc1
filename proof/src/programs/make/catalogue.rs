//! The ops that programs are made of: a few variants of each, sorted by their effects.

use crate::programs::{
    ast::operand_types,
    random::{Random, hash},
};
use nvvm_model::{
    EffectSet, Resource, Target,
    op::{OpInfo, PREFERRED_SM, Role, Search, Value, Variant},
    plan::result_types,
};
use std::{collections::BTreeMap, sync::OnceLock};

/// How many times an op's fields are drawn.
const DRAWS: usize = 10;
/// Variants that move more bits than this are slow to compile, and are used only if there is no other.
const USUAL_BITS: u32 = 640;
/// The GPU on which most ops exist.
const USUAL_SM: u16 = 90;

pub struct Catalogue {
    seed: u64,
    chosen: Vec<&'static OpInfo>,
    known: Vec<&'static OpInfo>,
    /// Indices into `chosen`. Drawing a class first keeps the many pure ops from crowding out the rest.
    classes: Vec<Vec<usize>>,
    variants: Vec<OnceLock<Vec<Variant>>>,
}

impl Catalogue {
    /// Programs use the `chosen` ops, and whichever of the `known` ones those need as waits.
    pub fn new(chosen: &[&'static OpInfo], known: &[&'static OpInfo], seed: u64) -> Self {
        // Every program has ordinary ops of its own, whose values the judge computes.
        let chosen: Vec<_> = chosen.iter().copied().filter(|op| !op.is_ordinary()).collect();
        let mut classes: BTreeMap<[bool; 6], Vec<usize>> = BTreeMap::new();
        for (index, op) in chosen.iter().enumerate() {
            let effects = Variant::unknown(op).effects();
            let class = [
                effects.is_convergent(),
                effects.is_removable(),
                effects.reads(Resource::Memory),
                effects.writes(Resource::Memory),
                effects.contains(EffectSet::ASYNC),
                effects.contains(EffectSet::EXITS),
            ];
            classes.entry(class).or_default().push(index);
        }
        let (classes, variants) = (classes.into_values().collect(), vec![OnceLock::new(); chosen.len()]);
        Self { seed, chosen, known: known.to_vec(), classes, variants }
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    fn variants(&self, op: usize) -> &[Variant] {
        self.variants[op].get_or_init(|| sample(self.chosen[op], self.seed))
    }

    /// A target, and variants for it. Programs take turns through the ops, so that each is used.
    pub(super) fn palette(&self, number: u64, random: &mut Random) -> Option<(Target, Vec<Variant>)> {
        let platform = self.chosen.first()?.platform;
        let newest = platform.usable().filter_map(|gpu| Some(gpu.target.with_ptx(platform.versions_of(gpu).last()?)));
        let mut targets: Vec<Target> = newest.collect();
        let start = Random::new(self.seed, u64::MAX).below(self.chosen.len());
        let mut ops = vec![(start + number as usize % self.chosen.len()) % self.chosen.len()];
        for _ in 0..2 + random.below(3) {
            let class = random.pick(&self.classes)?;
            ops.extend(random.pick(class));
        }
        let mut palette: Vec<Variant> = Vec::new();
        for op in ops {
            let Some(drawn) = random.pick(self.variants(op)) else { continue };
            let alike =
                self.variants(op).iter().filter(|other| other.values != drawn.values && same_types(drawn, other));
            let twin = random.pick(&alike.collect::<Vec<_>>()).copied();
            for variant in [Some(drawn), twin].into_iter().flatten() {
                // The judge knows an instruction by its name, so one name must mean one set of effects.
                let clashes = |other: &Variant| other.ptx() == variant.ptx() && other.effects() != variant.effects();
                let repeats = |other: &Variant| std::ptr::eq(other.op, variant.op) && other.values == variant.values;
                let left = targets_of(variant, &targets);
                if !left.is_empty() && !palette.iter().any(|other| clashes(other) || repeats(other)) {
                    targets = left;
                    palette.push(variant.clone());
                }
            }
        }
        // Settling on few targets lets many programs share a run of the compiler.
        let usual = targets.iter().find(|target| target.sm() >= USUAL_SM);
        let oldest = targets.iter().find(|target| target.sm() >= PREFERRED_SM).filter(|_| random.one_in(2));
        Some((*oldest.or(usual).or(targets.last())?, palette))
    }

    /// The wait that makes an op's results ready, with those results as its tied operand.
    pub(super) fn wait_for(&self, started: &Variant, target: Target) -> Option<Variant> {
        let name = started.wait()?;
        let op = self.known.iter().find(|op| op.name == name)?;
        let tied = tied_operand(op)?;
        let mut wait = Variant::unknown(op);
        wait.values[tied] = Value::regs(tied, result_types(started));
        Search::from(wait).first().filter(|wait| wait.check_target(target).is_ok())
    }
}

/// The index of the field whose values come back as results.
pub(super) fn tied_operand(op: &OpInfo) -> Option<usize> {
    op.fields.iter().find_map(|field| if let Role::Tied(operand) = field.role { Some(operand) } else { None })
}

fn targets_of(variant: &Variant, among: &[Target]) -> Vec<Target> {
    let (needs, platform) = (variant.needs(), variant.op.platform);
    let may_fit = |target: &&Target| platform.gpu(**target).is_ok_and(|gpu| needs.version_on(gpu, platform).is_some());
    among.iter().filter(may_fit).filter(|target| variant.check_target(**target).is_ok()).copied().collect()
}

/// Whether one can stand in for the other in a statement.
pub(super) fn same_types(one: &Variant, other: &Variant) -> bool {
    let same_fields = || one.values.iter().zip(&other.values).all(|(one, other)| one.types() == other.types());
    std::ptr::eq(one.op, other.op) && same_fields() && one.effects() == other.effects()
}

/// Some variants of an op, most of them beside one that differs in a single attribute.
fn sample(op: &'static OpInfo, seed: u64) -> Vec<Variant> {
    let random = &mut Random::new(seed, hash(op.name.as_bytes()));
    let mut found: Vec<Variant> = Search::new(op).first().into_iter().collect();
    for _ in 0..DRAWS {
        let Some(variant) = draw(op, random) else { continue };
        for new in [with_one_change(&variant, random), Some(variant)].into_iter().flatten() {
            if !found.iter().any(|known| known.values == new.values) {
                found.push(new);
            }
        }
    }
    let bits = |variant: &Variant| -> u32 {
        operand_types(variant).into_iter().chain(result_types(variant)).map(|ty| ty.bits()).sum()
    };
    let limit = found.iter().map(bits).min().unwrap_or(0).saturating_mul(2).max(USUAL_BITS);
    // The judge makes up results, which would break a promise that they lie in a range.
    let promises = |variant: &Variant| variant.values.iter().any(|value| matches!(value, Value::Range(..)));
    // Only the caller's own text could fill results that the caller asks for.
    let asks =
        |variant: &Variant| variant.fields().any(|(field, value)| field.role == Role::Types && *value != Value::Absent);
    found.retain(|variant| {
        bits(variant) <= limit && !promises(variant) && !asks(variant) && variant.lowering().is_some()
    });
    found
}

/// Gives each field in turn a random value that the fields before it allow.
fn draw(op: &'static OpInfo, random: &mut Random) -> Option<Variant> {
    let mut variant = Variant::unknown(op);
    for index in 0..op.fields.len() {
        let mut options = variant.options(index);
        loop {
            if options.is_empty() {
                return None;
            }
            // The plainer and smaller values come first, and are drawn more often.
            let choice = random.below(options.len()).min(random.below(options.len() + 1));
            variant.values[index] = options.remove(choice);
            variant.complete(index);
            if variant.check_field(index).is_ok() && variant.check_constraints().is_ok() {
                break;
            }
        }
    }
    Some(variant)
}

fn with_one_change(variant: &Variant, random: &mut Random) -> Option<Variant> {
    let attributes = (0..variant.values.len()).filter(|index| variant.op.fields[*index].is_attribute());
    let changes = attributes.flat_map(|index| variant.options(index).into_iter().map(move |value| (index, value)));
    let changed = changes.filter(|(index, value)| variant.values[*index] != *value).filter_map(|(index, value)| {
        let mut other = variant.clone();
        other.values[index] = value;
        (other.resolve().is_ok() && same_types(variant, &other)).then_some(other)
    });
    random.pick(&changed.collect::<Vec<_>>()).cloned()
}
