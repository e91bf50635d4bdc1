//! Runs a warp for one turn. One instruction is a few loops over all its lanes.

use super::Turn;
use crate::{
    lanes::{self, LaneSet},
    state::{Flow, Path, Readiness, Spot, Wait, Warp, World},
    timeline::RUNS,
};
use nvvm_model::does::{LANES, Lanes, Operation, Runner, Slot, Step};
use std::{cmp::Reverse, rc::Rc};

/// After so many whole turns in a row, lanes give way to the others of their warp.
const MOST_LONG_TURNS: u32 = 200;
const MOST_POLLING_STEPS: u64 = 4;

struct Operands<'v>([&'v Lanes; 3], &'v mut Lanes);

impl Runner for Operands<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, function: impl Fn(u64, u64, u64) -> u64) {
        let Self([a, b, c], out) = self;
        for lane in 0..LANES {
            out[lane] = function(a[lane], b[lane], c[lane]);
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
fn compute(operation: Operation, a: &Lanes, b: &Lanes, c: &Lanes, out: &mut Lanes) {
    operation.with(Operands([a, b, c], out));
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn blend(to: &mut Lanes, from: &Lanes, set: LaneSet) {
    for lane in 0..LANES {
        to[lane] = if u64::from(set) & 1 << lane != 0 { from[lane] } else { to[lane] };
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn holding(values: &Lanes) -> LaneSet {
    lanes::nonzero(values)
}

/// Takes the path that is furthest behind, together with all others at its instruction.
fn take_next(paths: &mut Vec<Path>, world: &World) -> Option<Path> {
    let ready = paths.iter().enumerate().filter(|(_, path)| path.readiness == Readiness::Ready);
    let rank = |path: &Path| (Reverse(path.frame.depth), world.machine.code.instructions[path.site as usize].rank);
    let mut next = paths.swap_remove(ready.min_by_key(|(_, path)| rank(path))?.0);
    paths.retain(|other| {
        let is_with_it = other.site == next.site && Rc::ptr_eq(&other.frame, &next.frame);
        next.lanes |= if is_with_it { other.lanes } else { 0 };
        !is_with_it
    });
    Some(next)
}

/// Gives whether the warp was still at work when its instructions ran out.
pub(super) fn take_turn(world: World, warp: &mut Warp, mut instructions: u32) -> Flow<bool> {
    let has_ready = warp.paths.iter().any(|path| path.readiness == Readiness::Ready);
    for path in warp.paths.iter_mut().filter(|path| path.readiness == Readiness::Blocked || !has_ready) {
        path.readiness = Readiness::Ready;
    }
    let Some(path) = take_next(&mut warp.paths, &world) else { return Ok(false) };
    let (events, start) = (world.cluster.events, world.machine.report.steps);
    let mut turn = Turn { world, warp, path, next: 0, enabled: 0, lanes: 0, again: 0, is_polling: false };
    let first = turn.spot(0);
    let outcome = turn.run(&mut instructions);
    let Turn { world, warp, .. } = turn;
    if world.machine.options.trace {
        let waits = warp.paths.iter().all(|path| path.readiness != Readiness::Ready);
        let wait = warp.paths.iter().find_map(|path| path.wait).filter(|_| waits);
        // One more round of a loop that polls is part of its wait.
        if wait.is_none() || world.machine.report.steps - start > MOST_POLLING_STEPS {
            world.machine.trace(first, start, false, || RUNS.into());
        }
        if let Some((wait, site)) = wait {
            world.machine.trace(Spot { site, ..first }, world.machine.report.steps, false, || {
                format!("waits for {}", wait.name())
            });
        }
    }
    warp.long_turns = if instructions == 0 { warp.long_turns + 1 } else { 0 };
    // What the warp itself has caused during this turn may unblock some of its lanes.
    warp.asleep_at = warp.paths.iter().all(|path| path.readiness == Readiness::Blocked).then_some(events);
    outcome.map(|()| instructions == 0)
}

impl Turn<'_, '_> {
    fn run(&mut self, budget: &mut u32) -> Flow {
        let instructions = &self.world.machine.code.instructions;
        loop {
            let others = self.warp.paths.len();
            self.instruction()?;
            *budget -= 1;
            self.world.machine.report.steps += 1;
            let goes_back = self.next <= self.path.site;
            self.path.site = self.next;
            let gives_way = (goes_back && self.is_polling)
                || (*budget == 0 && self.warp.long_turns % MOST_LONG_TURNS == MOST_LONG_TURNS - 1);
            if self.path.lanes != 0 {
                let is_alone = || {
                    self.warp.paths.is_empty()
                        || (others == self.warp.paths.len() && !instructions[self.next as usize].is_target)
                };
                if *budget > 0 && !gives_way && is_alone() {
                    continue;
                }
                let readiness = if gives_way { Readiness::Yielded } else { Readiness::Ready };
                self.warp.paths.push(Path { readiness, ..self.path.clone() });
            }
            self.is_polling &= !goes_back;
            match (*budget > 0).then(|| take_next(&mut self.warp.paths, &self.world)).flatten() {
                Some(path) => self.path = path,
                None => return Ok(()),
            }
        }
    }

    #[inline(always)]
    fn instruction(&mut self) -> Flow {
        let code = self.world.machine.code;
        let instruction = &code.instructions[self.path.site as usize];
        (self.next, self.again) = (self.path.site + 1, self.path.lanes);
        if let Some((guard, is_negated)) = instruction.guard {
            self.lanes = self.path.lanes;
            self.must_know(guard, "a branch or a predicate");
            self.again &= holding(self.value(guard)) ^ if is_negated { LaneSet::MAX } else { 0 };
        }
        while self.again != 0 {
            self.enabled = std::mem::take(&mut self.again);
            for step in &code.steps[instruction.steps.start as usize..instruction.steps.end as usize] {
                self.lanes = self.enabled;
                match step {
                    _ if self.enabled == 0 => break,
                    Step::Compute { operation, to, from } => self.compute(*operation, *to, *from),
                    Step::Act { action, to, guard } => {
                        if let Some(guard) = guard {
                            self.must_know(*guard, "a branch or a predicate");
                            self.lanes &= holding(self.value(*guard));
                        }
                        if let Some(outputs) =
                            self.world.machine.temporaries.status.get_mut(to.start as usize..to.end as usize)
                        {
                            outputs.iter_mut().for_each(|status| status.clear(LaneSet::MAX));
                        }
                        if self.lanes != 0 {
                            self.act(action, to.start)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn compute(&mut self, operation: Operation, to: Slot, from: [Slot; 3]) {
        let is_whole = self.lanes == self.warp.live || matches!(to, Slot::Temporary(_));
        let written = if is_whole { LaneSet::MAX } else { self.lanes };
        let mut out = [0; LANES];
        compute(operation, self.value(from[0]), self.value(from[1]), self.value(from[2]), &mut out);
        if self.world.checks() {
            if from.iter().all(|slot| self.status(*slot).is_plain(self.lanes)) {
                let (file, index) = self.file_mut(to);
                file.status[index].clear(written);
            } else {
                self.follow(operation, to, from, written);
            }
        }
        let (file, index) = self.file_mut(to);
        if is_whole { file.values[index] = out } else { blend(&mut file.values[index], &out, written) }
    }

    /// Takes lanes off the instruction, to go on as a path of their own.
    pub(super) fn part(&mut self, path: Path) {
        self.drop_lanes(path.lanes);
        self.warp.paths.extend((path.lanes != 0).then_some(path));
    }

    pub(super) fn drop_lanes(&mut self, set: LaneSet) {
        for own in [&mut self.path.lanes, &mut self.enabled, &mut self.lanes] {
            *own &= !set;
        }
    }

    /// These lanes run the instruction again, from its start, once something has happened.
    pub(super) fn block_lanes(&mut self, set: LaneSet, wait: Wait) {
        self.part(Path {
            lanes: set,
            readiness: Readiness::Blocked,
            wait: Some((wait, self.path.site)),
            ..self.path.clone()
        });
    }

    pub(super) fn wake_lanes(&mut self) {
        let blocked = self.warp.paths.iter_mut().filter(|path| path.readiness == Readiness::Blocked);
        blocked.for_each(|path| path.readiness = Readiness::Ready);
    }

    pub(super) fn jump(&mut self, set: LaneSet, target: u64) -> Flow {
        let (machine, routine) = (&mut *self.world.machine, self.path.frame.routine);
        let mut entries = machine.code.routines[routine..].iter().filter_map(|routine| routine.entry);
        let own = entries.next().unwrap_or(0).into()
            ..entries.next().map_or(machine.code.instructions.len() as u64, u64::from);
        if !own.contains(&target) {
            return Err(machine.give_up(
                self.path.site,
                "this jumps to something that is not a label",
                "name a label of this function",
            ));
        } else if set == self.path.lanes {
            self.next = target as u32;
        } else {
            let gives_way = self.is_polling && target <= self.path.site.into();
            let readiness = if gives_way { Readiness::Yielded } else { Readiness::Ready };
            self.part(Path { site: target as u32, lanes: set, readiness, ..self.path.clone() });
        }
        Ok(())
    }

    /// Notes a wait that does not block, so that a loop round it lets other threads run.
    pub(super) fn poll(&mut self, wait: Wait) {
        (self.is_polling, self.path.wait) = (true, Some((wait, self.path.site)));
    }
}
