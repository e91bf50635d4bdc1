//! Finds the ops behind the instructions of hand-written assembly, from the definitions' PTX forms.

use crate::{
    assembly::Instruction,
    effects::EffectSet,
    op::{MAX_SEARCH_STEPS, OpInfo, Role, Search, Step, UNKNOWN_MARK, Variant},
};
use std::collections::HashMap;

/// One instruction of some assembly, and what the definitions know of it.
#[derive(Clone, Debug)]
pub struct Recognised {
    /// The instruction.
    pub instruction: Instruction,
    /// The ops of its name and of its special registers. Where only the start of its name is
    /// known, the variant's fields are all unknown.
    pub variants: Vec<Variant>,
    /// Whether every modifier was accounted for.
    pub exact: bool,
    effects: EffectSet,
}

impl Recognised {
    /// What the instruction is known to do.
    pub fn effects(&self) -> EffectSet {
        self.effects
    }
}

#[derive(Default)]
pub(crate) struct InstructionIndex {
    registers: HashMap<String, Variant>,
    /// By opcode, each op that has it.
    opcodes: HashMap<String, Vec<Candidate>>,
}

/// An op, and how its names with one opcode can start.
struct Candidate {
    op: &'static OpInfo,
    first_modifiers: Vec<Option<String>>,
    /// The leading parts that all those names have.
    common: Vec<String>,
}

/// The opcode and modifiers of a name. `.shared` means `.shared::cta`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split('.').filter(|part| *part != "*").map(|part| if part == "shared::cta" { "shared" } else { part })
}

impl InstructionIndex {
    pub(crate) fn new(ops: &[&'static OpInfo]) -> Self {
        let mut index = Self::default();
        // An op that takes the caller's text could be any instruction.
        for &op in ops.iter().filter(|op| op.fields.iter().all(|field| field.role != Role::Text)) {
            // Where a condition chooses the whole name, only its variants show what is fixed in it.
            let length = if Variant::unknown(op).ptx().starts_with(UNKNOWN_MARK) { 3 } else { 2 };
            let start = |variant: &Variant| {
                let name = variant.ptx();
                let start: Vec<String> = parts(&name)
                    .take(if name.starts_with('%') { usize::MAX } else { length })
                    .map(String::from)
                    .collect();
                (!start.iter().any(|part| part.contains(UNKNOWN_MARK))).then_some(start)
            };
            for variant in Search::new(op).classes(&mut { MAX_SEARCH_STEPS }, start) {
                let start = start(&variant).unwrap_or_default();
                match start.first() {
                    Some(register) if register.starts_with('%') => {
                        index.registers.entry(variant.ptx()).or_insert(variant);
                    }
                    Some(opcode) if !opcode.is_empty() => index.add(op, opcode, &start),
                    _ => {}
                }
            }
        }
        index
    }

    fn add(&mut self, op: &'static OpInfo, opcode: &str, start: &[String]) {
        let (candidates, first) = (self.opcodes.entry(opcode.into()).or_default(), start.get(1).cloned());
        match candidates.last_mut().filter(|last| last.op == op) {
            Some(known) => {
                known.first_modifiers.push(first);
                known.common.retain(|part| start.contains(part));
            }
            None => candidates.push(Candidate { op, first_modifiers: vec![first], common: start.into() }),
        }
    }

    pub(crate) fn recognise(&self, instruction: Instruction) -> Recognised {
        let given: Vec<&str> = parts(&instruction.name).collect();
        let is_given = |part: &String| given.contains(&part.as_str());
        let candidates = given.first().and_then(|opcode| self.opcodes.get(*opcode)).into_iter().flatten();
        let candidates: Vec<&'static OpInfo> = candidates
            .filter(|known| known.first_modifiers.iter().any(|first| first.as_ref().is_none_or(is_given)))
            .filter(|known| known.common.iter().all(is_given))
            .map(|known| known.op)
            .collect();
        let (exact, spelled) = candidates.iter().find_map(|op| spelled_exactly(op, &given)).unzip();
        let nearest = || {
            let scored = candidates
                .iter()
                .map(|op| Variant::unknown(op))
                .filter_map(|variant| Some((fixed_parts_among(&variant, &given)?, variant)));
            scored.rev().max_by_key(|(score, _)| *score).map(|(_, variant)| variant)
        };
        let registers: Vec<Variant> =
            instruction.registers().filter_map(|name| self.registers.get(name)).cloned().collect();
        let is_exact = exact.is_some() || (given.first() == Some(&"mov") && !registers.is_empty());
        let variants: Vec<Variant> = exact.or_else(nearest).into_iter().chain(registers).collect();
        let effects = variants.iter().map(Variant::effects).fold(spelled.unwrap_or(EffectSet::PURE), EffectSet::and);
        Recognised { instruction, variants, exact: is_exact, effects }
    }
}

/// How many parts of a variant's name are decided, if `given` has them all.
fn fixed_parts_among(variant: &Variant, given: &[&str]) -> Option<usize> {
    let name = variant.ptx();
    let present = |part: &str| match part.split_once(UNKNOWN_MARK) {
        Some((start, _)) => given.iter().any(|given| given.starts_with(start) || start == "shared::"),
        None => given.contains(&part),
    };
    parts(&name).all(present).then(|| parts(&name).filter(|part| !part.starts_with(UNKNOWN_MARK)).count())
}

/// The plainest variant whose name has just these parts, in any order, and the effects of all
/// that do: those can differ by an operand, which the name does not show.
fn spelled_exactly(op: &'static OpInfo, given: &[&str]) -> Option<(Variant, EffectSet)> {
    let mut wanted = given.to_vec();
    wanted.sort_unstable();
    let mut found: Option<(Variant, EffectSet)> = None;
    Search::new(op).walk(&mut |variant, whole| {
        if found.as_ref().is_some_and(|(_, effects)| effects.contains(variant.effects())) {
            return Step::Skip;
        }
        let name = variant.ptx();
        let mut own: Vec<&str> = parts(&name).collect();
        own.sort_unstable();
        if fixed_parts_among(variant, given).is_none() || (!name.contains(UNKNOWN_MARK) && own != wanted) {
            return Step::Skip;
        }
        if whole {
            let (_, effects) = found.get_or_insert_with(|| (variant.clone(), EffectSet::PURE));
            *effects = effects.and(variant.effects());
        }
        Step::Descend
    });
    found
}
