//! Finds the ops behind the instructions of hand-written assembly, from the definitions' PTX forms.

use crate::{
    assembly::{self, Instruction, UNKNOWN_MARK},
    effects::EffectSet,
    model::{OpInfo, Role, Search, Step, Variant},
    registry::Registry,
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
}

impl Recognised {
    /// What the instruction is known to do.
    pub fn effects(&self) -> EffectSet {
        self.variants.iter().fold(EffectSet::PURE, |all, variant| all.and(variant.effects()))
    }
}

#[derive(Default)]
pub(crate) struct InstructionIndex {
    registers: HashMap<String, Variant>,
    /// By opcode: each op that has it, with one of the modifiers that can come first.
    opcodes: HashMap<String, Vec<(&'static OpInfo, Option<String>)>>,
}

/// The opcode and modifiers of a name. `.shared` means `.shared::cta`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split('.').filter(|part| *part != "*").map(|part| if part == "shared::cta" { "shared" } else { part })
}

impl InstructionIndex {
    pub(crate) fn new(ops: &[&'static OpInfo]) -> Self {
        let mut index = Self::default();
        let start = |variant: &Variant| {
            let name = variant.ptx();
            let start: Vec<String> =
                parts(&name).take(if name.starts_with('%') { usize::MAX } else { 2 }).map(String::from).collect();
            (!start.iter().any(|part| part.contains(UNKNOWN_MARK))).then_some(start)
        };
        // An op that takes the caller's text could be any instruction.
        for &op in ops.iter().filter(|op| op.fields.iter().all(|field| field.role != Role::Text)) {
            for variant in Search::new(op).classes(start) {
                let mut start = start(&variant).unwrap_or_default().into_iter();
                match start.next() {
                    Some(register) if register.starts_with('%') => {
                        index.registers.entry(variant.ptx()).or_insert(variant);
                    }
                    Some(opcode) if !opcode.is_empty() => {
                        index.opcodes.entry(opcode).or_default().push((op, start.next()))
                    }
                    _ => {}
                }
            }
        }
        index
    }

    fn recognise(&self, instruction: Instruction) -> Recognised {
        let given: Vec<&str> = parts(&instruction.name).collect();
        let candidates = given.first().and_then(|opcode| self.opcodes.get(*opcode)).into_iter().flatten();
        let mut candidates: Vec<&'static OpInfo> = candidates
            .filter(|(_, first)| first.as_ref().is_none_or(|first| given.contains(&first.as_str())))
            .map(|(op, _)| *op)
            .collect();
        candidates.dedup();
        let exact = candidates.iter().find_map(|op| spelled_exactly(op, &given));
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
        let variants = exact.or_else(nearest).into_iter().chain(registers).collect();
        Recognised { instruction, variants, exact: is_exact }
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

/// The plainest variant whose name has just these parts, in any order.
fn spelled_exactly(op: &'static OpInfo, given: &[&str]) -> Option<Variant> {
    let mut wanted = given.to_vec();
    wanted.sort_unstable();
    let mut found = None;
    Search::new(op).walk(&mut |variant, whole| {
        let name = variant.ptx();
        let mut own: Vec<&str> = parts(&name).collect();
        own.sort_unstable();
        if fixed_parts_among(variant, given).is_none() || (!name.contains(UNKNOWN_MARK) && own != wanted) {
            return Step::Skip;
        }
        found = whole.then(|| variant.clone());
        if whole { Step::Stop } else { Step::Descend }
    });
    found
}

impl Registry {
    /// Splits assembly into instructions, and looks each one up.
    #[doc(hidden)]
    pub fn recognise(&self, text: &str) -> Vec<Recognised> {
        assembly::instructions(text).into_iter().map(|instruction| self.instructions().recognise(instruction)).collect()
    }
}
