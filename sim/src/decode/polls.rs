//! Tells a `volatile` load that polls a flag from one that takes data.
//!
//! The memory model lets both race. But a kernel that takes data so gets whichever value happens to be there.

use super::code::Code;
use nvvm_model::does::{Action, Operation, Order, Scope, Slot, Step};
use rustc_hash::{FxHashMap, FxHashSet};

fn is_volatile_load(step: &Step) -> bool {
    matches!(step, Step::Act { action, .. } if matches!(**action, Action::Load { order: Order::Relaxed, scope: Scope::System, .. }))
}

/// Whether its operands may decide what the thread does next.
fn decides(step: &Step) -> bool {
    match step {
        Step::Compute { operation, .. } => matches!(operation, Operation::Compare(..)),
        Step::Act { action, .. } => !matches!(**action, Action::Store { .. }),
    }
}

/// Marks the loads whose values decide nothing. Only the kernel may have been decoded so far: what a function loads,
/// its caller may test.
pub(super) fn mark_data_loads(code: &mut Code) {
    if !code.steps.iter().any(is_volatile_load) {
        return;
    }
    let (mut inputs, mut writers, mut deciding) = (Vec::new(), FxHashMap::<Slot, Vec<usize>>::default(), Vec::new());
    for (site, instruction) in code.instructions.iter_mut().enumerate() {
        let (steps, mut own) =
            (&mut code.steps[instruction.steps.start as usize..instruction.steps.end as usize], Vec::new());
        for step in &mut *steps {
            step.each_input(&mut |slot| own.extend(matches!(slot, Slot::Register(_)).then_some(*slot)));
            if let Step::Compute { to: to @ Slot::Register(_), .. } = step {
                writers.entry(*to).or_default().push(site);
            }
        }
        deciding.extend(instruction.guard.map(|(slot, _)| slot));
        if steps.iter().any(decides) {
            deciding.append(&mut own);
        }
        instruction.takes_data = steps.iter().any(is_volatile_load);
        inputs.push(own);
    }
    let mut seen = FxHashSet::default();
    while let Some(register) = deciding.pop() {
        for site in writers.get(&register).filter(|_| seen.insert(register)).into_iter().flatten() {
            code.instructions[*site].takes_data = false;
            deciding.append(&mut inputs[*site]);
        }
    }
}
