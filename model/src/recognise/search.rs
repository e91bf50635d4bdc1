//! Finds the variants that are written like an instruction. It decides one field at a time, and
//! drops a branch as soon as its name has a modifier that the instruction lacks, or can no longer get one that it has.

use super::{
    index::{Index, Spelling},
    operands::{self, Access, Comparison, Fit},
    pattern::{MAX_PARTS, Pattern, parts},
    synonym::{Reading, readings},
};
use crate::{
    assembly::Shape,
    op::{Expr, OpInfo, Role, UNKNOWN_MARK, Value, Variant, instruction_name},
};
use std::cmp::Reverse;

/// The search of one op gives up after this many values, so that no definition can hang it.
const MAX_STEPS: usize = 200_000;
/// When nothing matches, the search for the nearest op is worth less effort.
const MAX_STEPS_FOR_NEAREST: usize = 300;

/// A variant that is written like the instruction.
#[derive(Debug)]
pub(super) struct Candidate {
    pub variant: Variant,
    /// Those that turn the instruction's name into the variant's.
    pub synonyms: Vec<&'static OpInfo>,
}

/// What the definitions know of a name with operands of certain shapes.
#[derive(Debug, Default)]
pub(super) struct Identity {
    /// The best matches that differ in their op, effects or targets.
    pub candidates: Vec<Candidate>,
    /// With no match: the partly decided variant that explains the most modifiers.
    pub nearest: Option<Variant>,
    /// With no match: the ops of the same opcode.
    pub relatives: Vec<&'static OpInfo>,
    pub operands_fit: bool,
    /// One for each operand, if there is a match.
    pub accesses: Vec<Access>,
}

/// A match of the name alone.
#[derive(Clone, Copy)]
struct Named {
    reading: usize,
    swaps: u32,
}

/// Greater is better: the operands, then few synonyms, then the modifiers' order, then equal constants.
type Rank = (Fit, Reverse<usize>, Reverse<u32>, u32);

struct Finder<'t> {
    readings: Vec<Reading<'t>>,
    /// The parts of all the readings.
    parts: Vec<&'t str>,
    operands: &'t [Shape],
    /// Those in the instruction, which a field with a wide range may have to take.
    numbers: Vec<i64>,
    /// The parts that every reading has, each with how many fields of the op at hand settle whether it has it too.
    required: Vec<(&'t str, usize)>,
    steps_left: usize,
    found: Identity,
    best: Option<Rank>,
    /// Of the nearest variant: how many parts it explains, and how many fields are decided.
    nearness: (usize, usize),
}

pub(super) fn identify(index: &Index, name: &str, operands: &[Shape]) -> Identity {
    let given: Vec<&str> = name.split('.').take(MAX_PARTS + 1).collect();
    if given.len() > MAX_PARTS {
        return Identity::default();
    }
    let readings = readings(given, &index.synonyms);
    let mut opcodes: Vec<&str> = readings.iter().filter_map(|reading| reading.parts.first().copied()).collect();
    let mut known: Vec<&str> = readings.iter().flat_map(|reading| reading.parts.iter().copied()).collect();
    for list in [&mut opcodes, &mut known] {
        list.sort_unstable();
        list.dedup();
    }
    let in_name = name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let in_operands =
        operands.iter().filter_map(|shape| if let Shape::Small(n) = shape { Some(i64::from(*n)) } else { None });
    let mut finder = Finder {
        readings,
        parts: known,
        operands,
        numbers: in_name.chain(in_operands).take(MAX_PARTS).collect(),
        required: Vec::new(),
        steps_left: 0,
        found: Identity::default(),
        best: None,
        nearness: (1, 0),
    };
    let candidates = || opcodes.iter().flat_map(|opcode| index.candidates(opcode));
    candidates().for_each(|spelling| finder.seek_match(spelling));
    if finder.best.is_none() {
        finder.required.clear();
        candidates().for_each(|spelling| finder.search(spelling, MAX_STEPS_FOR_NEAREST));
        finder.found.relatives = index.ops_of(name.split('.').next().unwrap_or(name));
    }
    finder.found
}

impl Finder<'_> {
    fn seek_match(&mut self, spelling: &Spelling) {
        let (vocabulary, readings) = (spelling.vocabulary(), &self.readings);
        let foreign: Vec<&str> = self.parts.iter().copied().filter(|part| !vocabulary.may_spell(part)).collect();
        if readings.iter().any(|reading| !reading.parts.iter().any(|part| foreign.contains(part))) {
            let required = self.parts.iter().filter(|part| readings.iter().all(|reading| reading.parts.contains(part)));
            self.required = required.map(|part| (*part, vocabulary.fields_to_settle(part))).collect();
            self.search(spelling, MAX_STEPS);
        }
    }

    /// Whether a name with so many fields decided is sure to lack a part that the instruction has.
    fn lacks_a_part(&self, name: &str, decided: usize) -> bool {
        let stretches = || name.split(['.', '(', ')', '[', ']', '|', UNKNOWN_MARK]).filter(|text| !text.is_empty());
        let mut settled = self.required.iter().filter(|(_, fields)| *fields <= decided);
        settled.any(|(part, _)| !stretches().any(|stretch| part.starts_with(stretch)))
    }

    fn search(&mut self, spelling: &Spelling, steps: usize) {
        self.steps_left = steps;
        self.descend(spelling, &mut Variant::unknown(spelling.op), 0, None);
    }

    fn descend(&mut self, spelling: &Spelling, variant: &mut Variant, index: usize, mut named: Option<Named>) {
        if named.is_none() {
            let text = variant.text(spelling.template);
            let name = instruction_name(&text);
            // Such a name stands for modifiers that LLVM chooses, and so for no one instruction.
            let pattern = Pattern::new(name.trim_end_matches(".*"));
            let Some(explained) = pattern.parts_among(&self.parts).filter(|_| parts(name).next().is_some()) else {
                return;
            };
            if self.lacks_a_part(name, index) || variant.check_constraints().is_err() {
                return;
            }
            if self.best.is_none() && (explained, index + 1) > self.nearness {
                (self.nearness, self.found.nearest) = ((explained, index + 1), Some(variant.clone()));
            }
            if !name.contains(UNKNOWN_MARK) {
                let mut readings = self.readings.iter().enumerate().filter(|_| !name.ends_with(".*"));
                named = readings
                    .find_map(|(reading, given)| Some(Named { reading, swaps: pattern.matches(&given.parts)?.swaps }));
                if named.is_none() {
                    return;
                }
            }
        } else if variant.check_constraints().is_err() {
            return;
        }
        if index == variant.values.len() {
            return named.into_iter().for_each(|named| self.judge(spelling, variant, named));
        }
        for option in self.options(variant, index) {
            let Some(steps_left) = self.steps_left.checked_sub(1) else { break };
            self.steps_left = steps_left;
            variant.values[index] = option;
            variant.complete(index);
            if variant.check_field(index).is_ok() {
                self.descend(spelling, variant, index + 1, named);
            }
        }
        variant.values[index] = Value::Unknown;
    }

    /// The usual samples of a field, and the values between them that the instruction suggests.
    fn options(&self, variant: &Variant, index: usize) -> Vec<Value> {
        let (field, mut options) = (&variant.op.fields[index], variant.options(index));
        if field.role == Role::Int && field.domain != Expr::Absent {
            for number in self.numbers.iter().copied().map(Value::Int) {
                options.extend((!options.contains(&number)).then_some(number));
            }
        }
        options
    }

    /// Keeps a whole variant whose name matches, unless a better one is known.
    fn judge(&mut self, spelling: &Spelling, variant: &Variant, Named { reading, swaps }: Named) {
        let Comparison { fit, equal, accesses } = operands::compare(spelling, variant, self.operands);
        let synonyms = &self.readings[reading].synonyms;
        let rank = Some((fit, Reverse(synonyms.len()), Reverse(swaps), equal));
        if rank < self.best {
            return;
        }
        if rank > self.best {
            self.best = rank;
            self.found =
                Identity { operands_fit: fit != Fit::Wrong, accesses: accesses.clone(), ..Identity::default() };
        }
        self.found.accesses.iter_mut().zip(accesses).for_each(|(known, access)| *known = known.or(access));
        let (effects, needs) = (variant.effects(), variant.needs());
        let is_alike = |known: &Candidate| {
            known.variant.op == variant.op && known.variant.effects() == effects && known.variant.needs() == needs
        };
        if !self.found.candidates.iter().any(is_alike) {
            self.found.candidates.push(Candidate { variant: variant.clone(), synonyms: synonyms.clone() });
        }
    }
}
