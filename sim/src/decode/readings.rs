//! Finds the loads that race otherwise than their ordering says, by what their values are used for.

use super::code::{Code, Reading};
use nvvm_model::does::{Action, Operation, Order, Relation, Scope, Slot, Step};
use rustc_hash::{FxHashMap, FxHashSet};

fn acts(steps: &[Step], test: impl Fn(&Action) -> bool) -> bool {
    steps.iter().any(|step| matches!(step, Step::Act { action, .. } if test(action)))
}

fn is_volatile_load(action: &Action) -> bool {
    matches!(action, Action::Load { order: Order::Relaxed, scope: Scope::System, .. })
}

fn is_update(action: &Action) -> bool {
    matches!(action, Action::BeginAtomic { .. })
}

fn is_comparison(step: &Step) -> bool {
    matches!(step, Step::Compute { operation: Operation::Compare(..), .. })
}

fn registers_read(step: &Step) -> Vec<Slot> {
    let mut all = Vec::new();
    step.clone().each_input(&mut |slot| all.extend(matches!(slot, Slot::Register(_)).then_some(*slot)));
    all
}

/// The instructions of one function, and which of them write each register.
struct Flow<'c> {
    steps: Vec<&'c [Step]>,
    writers: FxHashMap<Slot, Vec<usize>>,
}

impl Flow<'_> {
    /// The instructions whose results reach these registers through arithmetic.
    fn sources(&self, mut registers: Vec<Slot>) -> FxHashSet<usize> {
        let (mut seen, mut found) = (FxHashSet::default(), FxHashSet::default());
        while let Some(register) = registers.pop() {
            for site in self.writers.get(&register).filter(|_| seen.insert(register)).into_iter().flatten() {
                if found.insert(*site) && !acts(self.steps[*site], |_| true) {
                    registers.extend(self.steps[*site].iter().flat_map(registers_read));
                }
            }
        }
        found
    }
}

/// Marks the loads of the last function, which starts at `entry`.
pub(super) fn mark(code: &mut Code, entry: usize) {
    let instructions = &mut code.instructions[entry..];
    let steps =
        Vec::from_iter(instructions.iter().map(|own| &code.steps[own.steps.start as usize..own.steps.end as usize]));
    if !steps.iter().any(|own| acts(own, |action| is_volatile_load(action) || is_update(action))) {
        return;
    }
    let (mut flow, mut deciding, mut expected) =
        (Flow { steps, writers: FxHashMap::default() }, Vec::new(), Vec::new());
    for (site, own) in flow.steps.iter().enumerate() {
        for step in *own {
            if let Step::Compute { to: to @ Slot::Register(_), .. } = step {
                flow.writers.entry(*to).or_default().push(site);
            }
        }
        deciding.extend(instructions[site].guard.map(|(slot, _)| slot));
        if own.iter().any(is_comparison) || acts(own, |action| !matches!(action, Action::Store { .. })) {
            deciding.extend(own.iter().flat_map(registers_read));
        }
        if acts(own, is_update) {
            let is_equality =
                |step: &&Step| matches!(step, Step::Compute { operation: Operation::Compare(_, Relation::Equal), .. });
            expected.extend(own.iter().filter(is_equality).flat_map(registers_read));
        }
    }
    let (deciding, expected) = (flow.sources(deciding), flow.sources(expected));
    for (site, (instruction, own)) in instructions.iter_mut().zip(&flow.steps).enumerate() {
        // What a function other than the kernel loads, its caller may test.
        if entry == 0 && acts(own, is_volatile_load) && !deciding.contains(&site) {
            instruction.reading = Reading::Data;
        } else if expected.contains(&site) && matches!(instruction.reading, Reading::AsOrdered) {
            instruction.reading = Reading::Guess;
        }
    }
}
