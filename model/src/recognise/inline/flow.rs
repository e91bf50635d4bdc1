//! Follows what assembly does with each of its operands, in one pass over its instructions.

use super::{
    constraints::{Binding, Constraints},
    fault::{Fault, FaultKind},
};
use crate::{
    assembly::references,
    recognise::{Access, Recognised},
};
use std::collections::HashMap;

/// An output that is written while an input of its width is still needed. LLVM assumes that all
/// inputs are read first, and gives both one register if a tie or a loop makes that cheaper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    pub output: usize,
    pub input: usize,
    /// Whether the output starts with a value, which may be the input's own.
    pub is_tied: bool,
}

/// Where an instruction stands among the branches.
#[derive(Clone, Copy, Default)]
struct Position {
    /// The last instruction of the loops that it is in.
    loop_end: Option<usize>,
    /// Whether an earlier branch leads past it.
    may_be_skipped: bool,
}

fn positions(instructions: &[Recognised]) -> Vec<Position> {
    // Braces may hide one label behind another of its name, so a branch takes the nearest before it, if any.
    let (mut seen, mut waiting) = (HashMap::<&str, usize>::new(), HashMap::<&str, usize>::new());
    let mut loop_ends: Vec<Option<usize>> = vec![None; instructions.len()];
    let mut skips_to = vec![0; instructions.len()];
    for (index, found) in instructions.iter().enumerate() {
        for label in &found.instruction.labels {
            seen.insert(label, index);
            if let Some(branch) = waiting.remove(label.as_str()) {
                skips_to[branch] = index;
            }
        }
        if let Some(target) = found.instruction.operands.last() {
            match seen.get(target.as_str()) {
                Some(&start) => loop_ends[start] = Some(index),
                None => drop(waiting.entry(target).or_insert(index)),
            }
        }
    }
    let (mut loop_end, mut skipped_until) = (None, 0);
    let mut positions: Vec<Position> = Vec::with_capacity(instructions.len());
    for index in 0..instructions.len() {
        loop_end = loop_end.filter(|end| *end >= index).max(loop_ends[index]);
        positions.push(Position { loop_end, may_be_skipped: skipped_until > index });
        skipped_until = skipped_until.max(skips_to[index]);
    }
    // Loops that overlap run as one.
    for index in (0..positions.len()).rev() {
        positions[index].loop_end = positions[index].loop_end.and_then(|end| positions[end].loop_end);
    }
    positions
}

/// Each operand of the call that an instruction names, with what it does to it. Reads come first.
fn uses(found: &Recognised, constraints: &Constraints) -> Vec<(usize, Access)> {
    let predicate = found.instruction.predicate.iter().map(|text| (text, Access::Read));
    let operands = found.instruction.operands.iter().enumerate().map(|(index, text)| match text.starts_with('[') {
        true => (text, Access::Read),
        false => (text, found.access(index)),
    });
    let numbers = predicate.chain(operands).flat_map(|(text, access)| references(text).map(move |n| (n, access)));
    let mut uses: Vec<_> = numbers.filter_map(|(number, access)| Some((constraints.owner(number)?, access))).collect();
    uses.sort_by_key(|(_, access)| *access != Access::Read);
    uses
}

/// When, counted in instructions, each output is first written and each input last needed.
#[derive(Clone, Debug)]
pub(super) struct Lifetimes {
    pub first_writes: Vec<Option<usize>>,
    pub last_reads: Vec<Option<usize>>,
}

pub(super) fn follow(instructions: &[Recognised], constraints: &Constraints) -> (Vec<Fault>, Vec<Overlap>, Lifetimes) {
    let bindings = &constraints.bindings;
    let mut first_writes: Vec<Option<usize>> = vec![None; bindings.len()];
    let mut last_reads = first_writes.clone();
    // For each width, how long its inputs are needed, and the one that is needed longest.
    let mut needed_until: HashMap<Option<u8>, (usize, usize)> = HashMap::new();
    let mut faults = Vec::new();
    for ((index, found), position) in instructions.iter().enumerate().zip(positions(instructions)) {
        // In a loop, a read that can be left out may happen only after a write further down.
        let may_wait =
            position.loop_end.is_some() && (position.may_be_skipped || found.instruction.predicate.is_some());
        let (mut unwritten, mut overwritten) = (None, None);
        for (operand, access) in uses(found, constraints) {
            match bindings[operand] {
                Binding::Output { has_value, .. } => {
                    let is_read = matches!(access, Access::Read | Access::Updated);
                    if is_read && !has_value && !may_wait && first_writes[operand].is_none() {
                        unwritten.get_or_insert(operand);
                    }
                    if access != Access::Read {
                        first_writes[operand].get_or_insert(index);
                    }
                }
                Binding::Input { .. } if matches!(access, Access::Written | Access::Updated) => {
                    overwritten.get_or_insert(operand);
                }
                Binding::Input { width } => {
                    let until = position.loop_end.map_or(index, |end| end + 1);
                    last_reads[operand] = last_reads[operand].max(Some(until));
                    let longest = needed_until.entry(width).or_default();
                    *longest = (*longest).max((until, operand));
                }
                Binding::Tied(_) | Binding::Other => {}
            }
        }
        let fault = |kind, operand| Fault { kind, instruction: found.instruction.name.clone(), operand, name: None };
        faults.extend(unwritten.map(|operand| fault(FaultKind::ReadsOutput, operand)));
        faults.extend(overwritten.map(|operand| fault(FaultKind::WritesInput, operand)));
    }
    let overlap = |(output, binding): (usize, &Binding)| {
        let Binding::Output { width, has_value, is_early: false } = *binding else { return None };
        let (until, input) = *needed_until.get(&width)?;
        (first_writes[output]? < until).then_some(Overlap { output, input, is_tied: has_value })
    };
    let overlaps = bindings.iter().enumerate().filter_map(overlap).collect();
    (faults, overlaps, Lifetimes { first_writes, last_reads })
}
