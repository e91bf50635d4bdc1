//! Finds the operands that may change places, by comparing what a program computes before and after.

use crate::{
    does::{Operation, Program, Slot, Step},
    op::Variant,
    specialise::Ports,
};
use std::collections::HashMap;

#[derive(PartialEq, Eq, Hash)]
enum Formula {
    Given(Slot),
    Computed(Operation, [usize; 3]),
}

/// One number for each formula, whichever order its commuting operands have.
#[derive(Default)]
struct Numbering(HashMap<Formula, usize>);

impl Numbering {
    fn number(&mut self, formula: Formula) -> usize {
        let next = self.0.len();
        *self.0.entry(formula).or_insert(next)
    }

    /// What each result gets, if every register starts with the value of the one that `source` names.
    fn results(&mut self, program: &Program, source: impl Fn(u32) -> u32) -> Option<Vec<usize>> {
        let (mut held, mut results) = (HashMap::new(), Vec::new());
        for step in &program.steps {
            let Step::Compute { operation, to, from } = step else { return None };
            let mut inputs = from.map(|slot| match (held.get(&slot), slot) {
                (Some(number), _) => *number,
                (None, Slot::Register(port)) => self.number(Formula::Given(Slot::Register(source(port)))),
                (None, _) => self.number(Formula::Given(slot)),
            });
            if operation.commutes() {
                inputs[..2].sort_unstable();
                // Only `Fused` reads a third.
                if !matches!(operation, Operation::Fused(..)) {
                    inputs[2] = inputs[0];
                }
            }
            let number = self.number(Formula::Computed(*operation, inputs));
            held.insert(*to, number);
            results.extend(matches!(to, Slot::Register(_)).then_some(number));
        }
        Some(results)
    }
}

/// Pairs of fields. It may miss one, but names none that does not commute.
pub(super) fn commuting(variant: &Variant, ports: &Ports, program: &Program) -> Vec<[usize; 2]> {
    let mut numbering = Numbering::default();
    let Some(usual) = numbering.results(program, |port| port) else { return Vec::new() };
    let is_given = |field: &usize| variant.op.fields[*field].is_operand() && !ports.widths[*field].is_empty();
    let operands = Vec::from_iter((0..variant.values.len()).filter(is_given));
    let pairs = operands
        .iter()
        .flat_map(|&left| operands.iter().filter(move |right| left < **right).map(move |&right| [left, right]));
    let is_alike = |[left, right]: &[usize; 2]| {
        variant.values[*left].types() == variant.values[*right].types()
            && variant.op.fields[*left].domain == variant.op.fields[*right].domain
    };
    let commutes = |pair: &[usize; 2]| {
        let [left, right] = pair.map(|field| ports.first(field)..ports.first(field + 1));
        let swapped = |port: u32| match (left.contains(&port), right.contains(&port)) {
            (true, _) => port - left.start + right.start,
            (_, true) => port - right.start + left.start,
            _ => port,
        };
        numbering.results(program, swapped).as_ref() == Some(&usual)
    };
    pairs.filter(is_alike).filter(commutes).collect()
}
