//! Finds the variants that are written like an instruction. It decides one field at a time, and
//! drops a branch as soon as its name has a modifier that the instruction lacks, or can no longer get one that it has.

use super::{
    index::{Index, Spelling},
    pattern::{MAX_PARTS, Pattern, parts},
    synonym::{Reading, readings},
};
use crate::op::{Expr, OpInfo, Role, UNKNOWN_MARK, Value, Variant, instruction_name};

/// The search of one op gives up after this many values, so that no definition can hang it.
const MAX_STEPS: usize = 200_000;
/// When nothing matches, the search for the nearest op is worth less effort.
const MAX_STEPS_FOR_NEAREST: usize = 300;

/// How a variant's name matches the instruction's.
#[derive(Clone, Copy)]
pub(super) struct Match<'r> {
    /// Those that turn the instruction's name into the variant's.
    pub synonyms: &'r [&'static OpInfo],
    /// How many pairs of modifiers the two have in opposite orders.
    pub swaps: u32,
}

/// Chooses among the variants that are found.
pub(super) trait Judge {
    fn wants(&self, _spelling: &Spelling) -> bool {
        true
    }

    /// A variant with so many fields decided, whose name explains so many parts of the instruction's.
    fn partial(&mut self, _variant: &Variant, _decided: usize, _explained: usize) {}

    fn whole(&mut self, spelling: &Spelling, variant: &Variant, found: Match);

    /// Whether to go on to variants whose names do not match.
    fn wants_nearest(&self) -> bool {
        false
    }
}

struct Finder<'t> {
    readings: &'t [Reading<'t>],
    /// The parts of all the readings.
    parts: Vec<&'t str>,
    /// Those in the instruction, which a field with a wide range may have to take.
    numbers: Vec<i64>,
    /// The parts that every reading has, each with how many fields of the op at hand settle whether it has it too.
    required: Vec<(&'t str, usize)>,
    steps_left: usize,
    judge: &'t mut dyn Judge,
}

/// `integers` are those among the instruction's operands.
pub(super) fn find(index: &Index, name: &str, integers: impl Iterator<Item = i64>, judge: &mut dyn Judge) {
    let given: Vec<&str> = name.split('.').take(MAX_PARTS + 1).collect();
    if given.len() > MAX_PARTS {
        return;
    }
    let readings = &readings(given, &index.synonyms);
    let mut opcodes: Vec<&str> = readings.iter().filter_map(|reading| reading.parts.first().copied()).collect();
    let mut known: Vec<&str> = readings.iter().flat_map(|reading| reading.parts.iter().copied()).collect();
    for list in [&mut opcodes, &mut known] {
        list.sort_unstable();
        list.dedup();
    }
    let in_name = name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let numbers = in_name.chain(integers).take(MAX_PARTS).collect();
    let mut finder = Finder { readings, parts: known, numbers, required: Vec::new(), steps_left: 0, judge };
    let candidates = || opcodes.iter().flat_map(|opcode| index.candidates(opcode));
    candidates().for_each(|spelling| finder.seek_match(spelling));
    if finder.judge.wants_nearest() {
        finder.required.clear();
        candidates().for_each(|spelling| finder.search(spelling, MAX_STEPS_FOR_NEAREST));
    }
}

impl<'t> Finder<'t> {
    fn seek_match(&mut self, spelling: &Spelling) {
        if !self.judge.wants(spelling) {
            return;
        }
        let (vocabulary, readings) = (spelling.vocabulary(), self.readings);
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

    fn descend(&mut self, spelling: &Spelling, variant: &mut Variant, index: usize, mut named: Option<Match<'t>>) {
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
            self.judge.partial(variant, index, explained);
            if !name.contains(UNKNOWN_MARK) {
                named = self.readings.iter().filter(|_| !name.ends_with(".*")).find_map(|reading| {
                    Some(Match { synonyms: &reading.synonyms, swaps: pattern.matches(&reading.parts)?.swaps })
                });
                if named.is_none() {
                    return;
                }
            }
        } else if variant.check_constraints().is_err() {
            return;
        }
        if index == variant.values.len() {
            return named.into_iter().for_each(|named| self.judge.whole(spelling, variant, named));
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
}
