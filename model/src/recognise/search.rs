//! Tells what the definitions know of an instruction, even of one that none of them matches.

use super::{
    finder::{Judge, Match, find},
    index::{Index, Spelling},
    operands::{self, Access, Comparison, Fit},
};
use crate::{
    assembly::Shape,
    op::{OpInfo, Variant},
};
use std::cmp::Reverse;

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

/// Greater is better: the operands, then few synonyms, then the modifiers' order, then equal constants.
type Rank = (Fit, Reverse<usize>, Reverse<u32>, u32);

struct Identifier<'t> {
    operands: &'t [Shape],
    found: Identity,
    best: Option<Rank>,
    /// Of the nearest variant: how many parts it explains, and how many fields are decided.
    nearness: (usize, usize),
}

pub(super) fn identify(index: &Index, name: &str, operands: &[Shape]) -> Identity {
    let integers =
        operands.iter().filter_map(|shape| if let Shape::Small(n) = shape { Some(i64::from(*n)) } else { None });
    let mut identifier = Identifier { operands, found: Identity::default(), best: None, nearness: (1, 0) };
    find(index, name, integers, &mut identifier);
    if identifier.best.is_none() {
        identifier.found.relatives = index.ops_of(name.split('.').next().unwrap_or(name));
    }
    identifier.found
}

impl Judge for Identifier<'_> {
    fn wants_nearest(&self) -> bool {
        self.best.is_none()
    }

    fn partial(&mut self, variant: &Variant, decided: usize, explained: usize) {
        if self.best.is_none() && (explained, decided + 1) > self.nearness {
            (self.nearness, self.found.nearest) = ((explained, decided + 1), Some(variant.clone()));
        }
    }

    /// Keeps the variant, unless a better one is known.
    fn whole(&mut self, spelling: &Spelling, variant: &Variant, Match { synonyms, swaps }: Match) {
        let Comparison { fit, equal, accesses } = operands::compare(spelling, variant, self.operands);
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
            self.found.candidates.push(Candidate { variant: variant.clone(), synonyms: synonyms.to_vec() });
        }
    }
}
