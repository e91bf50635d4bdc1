//! Matches the name of an instruction against a definition's, which may be a pattern:
//! `bar[.cta].sync` has an optional modifier, and `and(.b16|.b32)` a choice.

use crate::op::UNKNOWN_MARK;

/// A name with more parts than this is no instruction.
pub(super) const MAX_PARTS: usize = 32;

/// The opcode and the modifiers of a name.
pub(super) fn parts(name: &str) -> impl Iterator<Item = &str> + Clone {
    name.split('.').filter(|part| !part.is_empty())
}

/// Whether a modifier is a type, such as `u32` or `e4m3x2`. The order of types has a meaning.
pub(super) fn is_type(part: &str) -> bool {
    let letters = part.find(|c: char| c.is_ascii_digit()).map(|digit| &part[..digit]);
    matches!(letters, Some("b" | "s" | "u" | "f" | "bf" | "tf" | "e" | "ue"))
}

/// One place in a pattern.
struct Slot<'t> {
    /// What may stand there, separated by `|`.
    choices: &'t str,
    optional: bool,
}

pub(super) struct Pattern<'t>(Vec<Slot<'t>>);

/// How far a match has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Taken {
    /// A bit for each part of the name that is accounted for.
    pub parts: u64,
    /// How many pairs of those parts the name and the pattern have in opposite orders.
    pub swaps: u32,
    /// Where the next type may start.
    next_type: usize,
}

impl Taken {
    fn and(self, part: &str, given: &[&str]) -> Option<Self> {
        let first = if is_type(part) { self.next_type } else { 0 };
        let index = (first..given.len()).find(|index| self.parts & 1 << index == 0 && given[*index] == part)?;
        Some(Self {
            parts: self.parts | 1 << index,
            swaps: self.swaps + (self.parts >> index).count_ones(),
            next_type: if is_type(part) { index + 1 } else { self.next_type },
        })
    }
}

impl<'t> Pattern<'t> {
    pub fn new(mut text: &'t str) -> Self {
        let mut slots = Vec::new();
        while !text.is_empty() {
            let (plain, rest) = text.split_at(text.find(['[', '(']).unwrap_or(text.len()));
            slots.extend(parts(plain).map(|choices| Slot { choices, optional: false }));
            let Some((group, after)) = rest.split_once([']', ')']) else { break };
            slots.push(Slot { choices: &group[1..], optional: group.starts_with('[') });
            text = after;
        }
        Self(slots)
    }

    /// The opcodes that it can start with.
    pub fn opcodes(&self) -> impl Iterator<Item = &'t str> + use<'t, '_> {
        self.0.iter().take(1).flat_map(|slot| slot.choices.split('|')).filter_map(|choice| parts(choice).next())
    }

    /// Every name that it stands for.
    pub fn names(&self) -> Vec<String> {
        self.0.iter().fold(vec![String::new()], |names, slot| {
            let choices = slot.optional.then_some("").into_iter().chain(slot.choices.split('|'));
            let joined = |name: &str, choice: &str| Vec::from_iter(parts(name).chain(parts(choice))).join(".");
            choices.flat_map(|choice| names.iter().map(move |name| joined(name, choice))).collect()
        })
    }

    /// How many of its decided parts are in `known`; `None` if one that it needs is not.
    pub fn parts_among(&self, known: &[&str]) -> Option<usize> {
        let count = |part: &str| match part.split_once(UNKNOWN_MARK) {
            Some((start, _)) => known.iter().any(|known| known.starts_with(start)).then_some(0),
            None => known.contains(&part).then_some(1),
        };
        let best = |slot: &Slot| slot.choices.split('|').filter_map(|choice| parts(choice).map(count).sum()).max();
        self.0.iter().map(|slot| best(slot).or(slot.optional.then_some(0usize))).sum()
    }

    /// Matches all the parts of a name. Types must keep their order; the rest may come in any.
    pub fn matches(&self, given: &[&str]) -> Option<Taken> {
        self.opcodes().find(|opcode| given.first() == Some(opcode))?;
        fill(&self.0, given, Taken::default(), given.len() as u32)
    }

    /// Matches some of the parts of a name.
    pub fn find(&self, given: &[&str]) -> Option<Taken> {
        fill(&self.0, given, Taken::default(), 0)
    }
}

/// Fills each slot with parts not yet taken, until `least` or more are.
fn fill(slots: &[Slot], given: &[&str], taken: Taken, least: u32) -> Option<Taken> {
    let Some((slot, rest)) = slots.split_first() else { return (taken.parts.count_ones() >= least).then_some(taken) };
    let take = |choice: &str| parts(choice).try_fold(taken, |taken, part| taken.and(part, given));
    let mut ways = slot.choices.split('|').filter_map(take).chain(slot.optional.then_some(taken));
    ways.find_map(|taken| fill(rest, given, taken, least))
}
