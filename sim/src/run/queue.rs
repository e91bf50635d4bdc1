//! A thread's queues of asynchronous work. Their data moves when the work starts, which is one of the orders that a
//! GPU may take. Only the checks tell whether a wait was missed.

use super::{Turn, mbarrier::Update};
use crate::{
    lanes::{self, LaneSet},
    state::{Flow, Group, Spot},
};
use nvvm_model::does::{In, LANES, Pointer, Queue};

impl Turn<'_, '_> {
    pub(super) fn commit(&mut self, queue: Queue) {
        if self.world.checks() || self.world.machine.options.trace {
            let start = self.world.machine.report.steps;
            self.warp.groups[queue as usize].push(Group {
                lanes: self.lanes,
                time: self.warp.time,
                site: self.path.site,
                start,
            });
            self.warp.time += 1;
        }
    }

    pub(super) fn wait(&mut self, queue: Queue, pending: u32) {
        let (agent, here, groups) = (self.agent(Some(queue)), self.here(), &mut self.warp.groups[queue as usize]);
        let (mut newer, mut served) = ([0; LANES], 0);
        for Group { lanes: set, time, site, start } in groups.iter_mut().rev() {
            let is_due = |lane: usize| {
                newer[lane] += 1;
                newer[lane] > pending
            };
            let due = lanes::filter(*set & self.lanes, is_due);
            if due & !served != 0 {
                let raised = if due == self.warp.live { LaneSet::MAX } else { due };
                self.warp.views.change(due, |view| view.known.ordered.raise(agent, raised, *time));
                self.warp.finished[queue as usize] = self.warp.finished[queue as usize].max(*time);
            }
            if due == *set {
                self.world.machine.trace(Spot { site: *site, ..here }, *start, true, || queue.name().replace('_', " "));
            }
            (*set, served) = (*set & !due, served | due);
        }
        groups.retain(|group| group.lanes != 0);
    }

    pub(super) fn arrive_after(
        &mut self,
        queue: Queue,
        pointer: Pointer,
        blocks: Option<In<32>>,
        is_counted: bool,
    ) -> Flow {
        let (addresses, blocks) = (*self.value(pointer.address), blocks.map(|blocks| self.input(blocks)));
        for ((_, blocks), set) in lanes::groups(self.lanes, |lane| (addresses[lane], blocks.map(|blocks| blocks[lane])))
        {
            let (at, time, spot) = (self.follow_mbarrier(pointer, set)?, self.warp.time, self.spot(lanes::first(set)));
            let mut finished = self.released(set);
            if self.world.checks() {
                finished.ordered.raise(self.agent(Some(queue)), set, time);
            }
            let arrivals = if is_counted { set.count_ones() } else { 0 };
            for at in self.in_blocks(at, blocks)? {
                self.reach_mbarrier(at, set)?;
                self.world.update_mbarrier(
                    at,
                    &Update { arrivals, finished: Some(&finished), ..Update::default() },
                    spot,
                )?;
            }
        }
        Ok(())
    }
}
