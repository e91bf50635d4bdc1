//! Chooses, from the seed, which warp runs and when asynchronous work lands.

use super::{deadlock, step::take_turn};
use crate::{
    launch::Progress,
    state::{Area, Cluster, File, Flow, Machine, Path, Readiness, Wait, Warp, World},
};
use rustc_hash::{FxHashSet, FxHasher};
use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

/// How many clusters run at once, unless they wait for others.
const USUAL_CLUSTERS: usize = 2;
/// No more start once the running ones take about this much memory.
const MOST_BYTES: usize = 4 << 30;
/// Warps that poll for so many instructions while nothing changes are taken never to stop.
const MOST_IDLE_STEPS: u64 = 20_000_000;
/// More clusters start after so many rounds of polling global memory: with no change at all, or with no cluster ending.
const ROUNDS_BEFORE_MORE: [u64; 2] = [4, 4096];
const STEPS_BETWEEN_REPORTS: u64 = 1 << 22;

struct Scheduler<'m, 'c> {
    machine: &'m mut Machine<'c>,
    /// The first cluster that is not for it to run.
    end: u32,
    running: Vec<(Cluster, Vec<Warp>)>,
    spare_files: Vec<File>,
    wanted: usize,
    finished: u64,
    /// The steps so far and the rounds since, when a cluster last ended, and when anything last changed.
    since_end: (u64, u64),
    since_change: (u64, u64),
    /// Those that the warps have had since anything last changed.
    states: FxHashSet<u64>,
}

/// Runs these clusters to their ends. `each_round` may stop the run.
pub(super) fn run_clusters<'c>(
    machine: &mut Machine<'c>,
    clusters: Range<u32>,
    each_round: &mut dyn FnMut(&Machine<'c>) -> Flow,
) -> Flow {
    machine.next_cluster = clusters.start;
    let (steps, finished) = (machine.report.steps, (clusters.start * machine.shape.blocks_in_cluster()).into());
    let mut scheduler = Scheduler {
        machine,
        end: clusters.end,
        running: Vec::new(),
        spare_files: Vec::new(),
        wanted: USUAL_CLUSTERS,
        finished,
        since_end: (steps, 0),
        since_change: (steps, 0),
        states: FxHashSet::default(),
    };
    scheduler.run(each_round)
}

impl<'c> Scheduler<'_, 'c> {
    fn run(&mut self, each_round: &mut dyn FnMut(&Machine<'c>) -> Flow) -> Flow {
        loop {
            each_round(self.machine)?;
            while self.running.len() < self.wanted && self.can_start() {
                self.running.push(self.machine.start_cluster(&mut self.spare_files)?);
            }
            if self.running.is_empty() {
                return Ok(());
            }
            let (changes, steps) = (self.machine.changes, self.machine.report.steps);
            let is_at_work = self.round()? || self.machine.changes != changes;
            let now = self.machine.report.steps;
            for (cluster, warps) in self.running.extract_if(.., |(cluster, warps)| {
                cluster.landings.is_empty() && warps.iter().all(|warp| warp.live == 0)
            }) {
                (self.finished, self.since_end) = (self.finished + cluster.blocks.len() as u64, (now, 0));
                self.wanted = USUAL_CLUSTERS.max(self.wanted - 1);
                self.spare_files.extend(warps.into_iter().map(|warp| warp.file));
            }
            if is_at_work {
                self.since_change = (now, 0);
                self.states.clear();
            }
            self.watch_progress()?;
            if let Some(tell) =
                self.machine.options.progress.filter(|_| now / STEPS_BETWEEN_REPORTS != steps / STEPS_BETWEEN_REPORTS)
            {
                let shape = self.machine.shape;
                tell(Progress {
                    finished: self.finished,
                    blocks: (shape.clusters() * shape.blocks_in_cluster()).into(),
                    steps: now,
                });
            }
        }
    }

    fn can_start(&self) -> bool {
        let each = self.running.first().map_or(0, |(cluster, warps)| {
            let registers = warps.iter().map(|warp| size_of_val(&warp.file.values[..]) + size_of_val(&*warp.meeting));
            registers.chain(cluster.blocks.iter().map(|block| 4 * block.shared.bytes.len())).sum()
        });
        self.machine.next_cluster < self.end && each * self.running.len() < MOST_BYTES
    }

    /// Gives each warp a turn, and gives whether any is doing more than waiting.
    fn round(&mut self) -> Flow<bool> {
        let (machine, mut is_at_work) = (&mut *self.machine, false);
        machine.random.shuffle(&mut self.running);
        for (cluster, warps) in &mut self.running {
            let mut order = Vec::from_iter(warps.iter_mut().filter(|warp| warp.live != 0));
            machine.random.shuffle(&mut order);
            let mut order = order.into_iter();
            loop {
                let warp = order.next();
                // Work lands between turns, and at least once in a round.
                if !cluster.landings.is_empty() && (warp.is_none() || machine.random.bool()) {
                    let landing = cluster.landings.swap_remove(machine.random.usize(..cluster.landings.len()));
                    landing(&mut World { machine, cluster })?;
                }
                let Some(warp) = warp else { break };
                if warp.asleep_at != Some(cluster.events) {
                    let instructions = 16 << machine.random.u32(0..7);
                    is_at_work |= take_turn(World { machine, cluster }, warp, instructions)?;
                }
            }
        }
        Ok(is_at_work)
    }

    fn warps(&self) -> impl Iterator<Item = &Warp> {
        self.running.iter().flat_map(|(_, warps)| warps)
    }

    /// Starts more clusters if the running ones wait for them, and stops a run that cannot end.
    fn watch_progress(&mut self) -> Flow {
        let (steps, idle_rounds) = (self.machine.report.steps, self.since_change.1);
        (self.since_change.1, self.since_end.1) = (idle_rounds + 1, self.since_end.1 + 1);
        if steps - self.since_end.0 > self.machine.options.max_steps {
            let paths = self.warps().flat_map(|warp| &warp.paths);
            let site = paths.min_by_key(|path| path.readiness != Readiness::Ready).map_or(0, |path| path.site);
            let message =
                format!("the warps ran {} instructions, and no block finished", self.machine.options.max_steps);
            return Err(self.machine.give_up(site, message, "if this loop does end, raise the limit on steps"));
        } else if idle_rounds < ROUNDS_BEFORE_MORE[0]
            && self.since_end.1 % ROUNDS_BEFORE_MORE[1] != ROUNDS_BEFORE_MORE[1] - 1
        {
            return Ok(());
        }
        let polls_global =
            |path: &Path| matches!(path.wait, Some((Wait::Memory(at), _)) if matches!(at.area, Area::Global(_)));
        if self.warps().flat_map(|warp| &warp.paths).any(polls_global) && self.can_start() {
            (self.wanted, self.since_change) = (2 * self.running.len(), (steps, 0));
            return Ok(());
        }
        let repeats = idle_rounds.is_power_of_two() && !self.states.insert(self.state());
        if repeats || steps - self.since_change.0 > MOST_IDLE_STEPS {
            return Err(deadlock::report(self.machine, &mut self.running));
        }
        Ok(())
    }

    /// The same number for the same registers and places, in whatever order the warps are.
    fn state(&self) -> u64 {
        let of_warp = |warp: &Warp| {
            let mut hasher = FxHasher::default();
            (
                &warp.file.values,
                warp.paths.iter().map(|path| u64::from(path.site) * u64::from(path.lanes)).sum::<u64>(),
            )
                .hash(&mut hasher);
            hasher.finish()
        };
        self.warps().map(of_warp).fold(0, u64::wrapping_add)
    }
}
