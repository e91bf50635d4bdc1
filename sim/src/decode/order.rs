//! Ranks a function's instructions so that each comes before the places where its ways meet again.

use super::code::Code;
use nvvm_model::does::{Action, Slot, Step};

/// The places that an instruction may jump to, and whether it may go on to the next.
fn ways_on(code: &Code, site: usize) -> (Vec<u32>, bool) {
    let instruction = &code.instructions[site];
    let known =
        |slot: Slot| if let Slot::Constant(index) = slot { Some(code.constants[index as usize][0]) } else { None };
    let steps = &code.steps[instruction.steps.start as usize..instruction.steps.end as usize];
    let Some(Step::Act { action, guard, .. }) = steps.last() else { return (Vec::new(), true) };
    let targets = match **action {
        Action::Jump { label } => Vec::from_iter(known(label.0).map(|site| site as u32)),
        Action::JumpAmong { labels, .. } => {
            known(labels.0).and_then(|list| code.label_lists.get(list as usize)).cloned().unwrap_or_default()
        }
        Action::Leave {} | Action::Exit {} | Action::Trap {} => Vec::new(),
        _ => return (Vec::new(), true),
    };
    (targets, instruction.guard.is_some() || guard.is_some())
}

/// Numbers the instructions from `entry` to the last in reverse postorder.
pub(super) fn rank(code: &mut Code, entry: u32) {
    let sites = entry..code.instructions.len() as u32;
    let (mut is_seen, mut next_rank) = (vec![false; sites.len()], sites.end);
    let mut stack = vec![(entry, false)];
    while let Some((site, is_done)) = stack.pop() {
        if is_done {
            next_rank -= 1;
            code.instructions[site as usize].rank = next_rank;
        } else if !std::mem::replace(&mut is_seen[(site - entry) as usize], true) {
            let (mut targets, goes_on) = ways_on(code, site as usize);
            targets.retain(|target| sites.contains(target));
            let is_branch = !targets.is_empty();
            targets.extend(goes_on.then_some(site + 1));
            targets.iter().for_each(|target| code.instructions[*target as usize].is_target |= is_branch);
            // The way out of a loop tends to lie furthest on. Walking it first puts it after the loop.
            targets.sort_unstable();
            stack.push((site, true));
            stack.extend(targets.into_iter().map(|target| (target, false)));
        }
    }
}
