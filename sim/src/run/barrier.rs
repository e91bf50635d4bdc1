//! The barriers of a block and of a cluster, and what waits on warps that exit.

use super::{Turn, exchange::Purpose};
use crate::{
    finding::Kind,
    lanes::{self, LaneSet},
    state::{Flow, Round, Spot, Wait},
};
use nvvm_model::does::{In, LANES, Order, Scope};
use std::{cell::RefCell, rc::Rc};

const NAMED_BARRIERS: usize = 16;
const WHOLE_WARP: [u64; LANES] = [u32::MAX as u64; LANES];

/// Ends a round if all have come, and starts the next.
fn settle(slot: &mut Rc<RefCell<Round>>, live_warps: u32, events: &mut u64) -> Option<Rc<RefCell<Round>>> {
    let mut round = slot.borrow_mut();
    round.is_over = round.arrived > 0 && round.arrived >= round.expected.unwrap_or(live_warps);
    let is_over = round.is_over;
    drop(round);
    *events += u64::from(is_over);
    is_over.then(|| std::mem::take(slot))
}

impl Turn<'_, '_> {
    /// A barrier for all threads also waits for those that exit, so it acquires from them.
    fn settle_barrier(&mut self, id: usize) {
        let cluster = &mut *self.world.cluster;
        let block = &mut cluster.blocks[self.warp.rank as usize];
        if let Some(round) = settle(&mut block.barriers[id], block.live_warps, &mut cluster.events)
            .filter(|round| round.borrow().expected.is_none())
        {
            round.borrow_mut().known.join(&block.departed);
        }
    }

    fn settle_cluster_barrier(&mut self) {
        let cluster = &mut *self.world.cluster;
        let live_warps = cluster.blocks.iter().map(|block| block.live_warps).sum();
        if let Some(round) = settle(&mut cluster.barrier, live_warps, &mut cluster.events) {
            cluster.blocks.iter().for_each(|block| round.borrow_mut().known.join(&block.departed));
        }
    }

    /// `expected` is in warps.
    fn arrive(&mut self, id: usize, expected: Option<u32>, group: LaneSet) -> Flow {
        let (here, all) = (self.here(), self.world.machine.shape.warps());
        self.warp.round = self.block().barriers[id].clone();
        let round = self.warp.round.clone();
        let mut round = round.borrow_mut();
        if let Some(first) = round.first.filter(|_| round.expected.unwrap_or(all) != expected.unwrap_or(all)) {
            let counts = [expected, round.expected].map(|warps| 32 * warps.unwrap_or(all));
            let message = format!("barrier {id} is used for {} threads while it waits for {}", counts[0], counts[1]);
            let help = "give every thread of a barrier the same count, or use another barrier";
            return Err(self.world.machine.stop(
                Kind::BarrierMisuse,
                message,
                help,
                &[(here, "arrives"), (first, "arrived first")],
            ));
        }
        (round.expected, round.first, round.arrived) = (expected, round.first.or(Some(here)), round.arrived + 1);
        if id < NAMED_BARRIERS {
            round.votes[0] += (lanes::nonzero(&self.warp.meeting.brought[0]) & group).count_ones();
            round.votes[1] += group.count_ones();
            self.release_into(group, &mut round.known);
            self.pool_fences(group, &mut round.unfinished);
        }
        drop(round);
        self.settle_barrier(id);
        Ok(())
    }

    /// Gives whether the barrier that the warp has arrived at is over. If not, the lanes wait.
    fn pass(&mut self, id: usize) -> bool {
        let is_over = self.warp.round.borrow().is_over;
        if is_over {
            self.dismiss()
        } else {
            self.block_lanes(self.lanes, Wait::Barrier(id))
        }
        is_over && self.lanes != 0
    }

    pub(super) fn barrier(
        &mut self,
        id: In<32>,
        threads: Option<In<32>>,
        vote: In<1>,
        waits: bool,
        is_aligned: bool,
        to: u32,
    ) -> Flow {
        let (id, threads) = (self.uniform(id) as usize, threads.map(|threads| self.uniform(threads) as u32));
        if id >= NAMED_BARRIERS {
            return Err(self.misuse(format!("there is no barrier {id}"), "a block has the barriers 0 to 15"));
        } else if let Some(threads) = threads.filter(|threads| *threads == 0 || threads % 32 != 0) {
            return Err(self.misuse(format!("a barrier cannot count {threads} threads"), "count whole warps of 32"));
        }
        self.must_know(vote.0, "a vote");
        self.bring(vote.0, &[0; LANES]);
        self.meet(Purpose::Barrier as u32 + id as u32, &WHOLE_WARP, |turn, group| {
            let (here, sites) = (turn.here(), turn.warp.meeting.sites);
            if let Some(lane) = lanes::each(group).find(|lane| is_aligned && sites[*lane] != here.site) {
                let spots =
                    [(here, "arrives here"), (Spot { site: sites[lane], ..turn.spot(lane) }, "arrives here instead")];
                let help = "move the barrier out of the branch, so that all threads of the block reach it";
                turn.world.machine.find_once(
                    Kind::BarrierMisuse,
                    "the lanes of one warp arrive at different barrier instructions",
                    help,
                    &spots,
                );
            }
            turn.arrive(id, threads.map(|threads| threads / 32), group)
        })?;
        if !waits {
            self.dismiss();
        } else if self.pass(id) {
            let round = self.warp.round.clone();
            self.acquire(self.lanes, &round.borrow().known);
            self.adopt_fences(&round.borrow().unfinished);
            [*self.output(to), *self.output(to + 1)] = round.borrow().votes.map(|count| [count.into(); LANES]);
        }
        Ok(())
    }

    /// Waits for the four warps of the warpgroup, and orders nothing. Gives whether all are here.
    pub(super) fn meet_warpgroup(&mut self) -> Flow<bool> {
        let id = NAMED_BARRIERS + self.warp.index as usize / 4;
        self.meet(Purpose::Barrier as u32 + id as u32, &WHOLE_WARP, |turn, group| turn.arrive(id, Some(4), group))?;
        Ok(self.pass(id))
    }

    pub(super) fn cluster_arrive(&mut self, order: Order) -> Flow {
        self.meet(Purpose::ClusterArrival as u32, &WHOLE_WARP, |turn, group| {
            let round = turn.world.cluster.barrier.clone();
            if turn.warp.cluster_round.replace(round.clone()).is_some_and(|earlier| !earlier.borrow().is_over) {
                return Err(turn.misuse(
                    "a warp arrives twice at the cluster's barrier",
                    "wait for the barrier after each arrival",
                ));
            }
            round.borrow_mut().arrived += 1;
            if order.releases() {
                turn.release_into(group, &mut round.borrow_mut().known);
            } else {
                round.borrow_mut().known.join(&turn.fenced(group, Scope::Cluster));
            }
            turn.settle_cluster_barrier();
            Ok(())
        })?;
        self.dismiss();
        Ok(())
    }

    pub(super) fn cluster_wait(&mut self) -> Flow {
        match self.warp.cluster_round.clone() {
            Some(round) if round.borrow().is_over => self.acquire(self.lanes, &round.borrow().known),
            _ => self.block_lanes(self.lanes, Wait::ClusterBarrier),
        }
        Ok(())
    }

    pub(super) fn exit(&mut self) -> Flow {
        let (set, here) = (self.lanes, self.here());
        self.warp.live &= !set;
        self.world.machine.changes += 1;
        self.wake_lanes();
        if self.warp.live == 0 {
            let mut departed = std::mem::take(&mut self.block().departed);
            self.release_into(LaneSet::MAX, &mut departed);
            // A warp that has arrived at the cluster's barrier must not count twice.
            let unfinished = self.warp.cluster_round.take().filter(|round| !round.borrow().is_over);
            unfinished.into_iter().for_each(|round| round.borrow_mut().arrived -= 1);
            let (registers, block) = (self.warp.registers.unwrap_or(0), self.block());
            (block.departed, block.live_warps, block.spare_registers) =
                (departed, block.live_warps - 1, block.spare_registers + registers);
            self.world.cluster.events += 1;
            (0..NAMED_BARRIERS).for_each(|id| self.settle_barrier(id));
            self.settle_cluster_barrier();
            if self.block().live_warps == 0 {
                self.end_block(here)?;
            }
        }
        self.drop_lanes(set);
        Ok(())
    }

    fn end_block(&mut self, exit: Spot) -> Flow {
        let block = self.block();
        block.exit = Some(exit);
        let known = block.departed.ordered.clone();
        let mut visits = Vec::from_iter(block.visits.drain().map(|(_, visit)| visit));
        visits.sort_by_key(|(access, _)| (access.rank, access.warp));
        for (access, set) in visits {
            if let unknown @ 1.. = set & !known.lanes_known(access.agent, access.time) {
                self.world.report_early_exit(exit, &access, lanes::first(unknown));
            }
        }
        self.leave_tensor_cores()
    }

    pub(super) fn resize_registers(&mut self, count: u32, grows: bool) -> Flow {
        // ptxas ignores the instruction in a kernel that does not fix its registers.
        let Some(own) = self.warp.registers.filter(|_| self.converge()) else { return Ok(()) };
        if own != count && grows != (count > own) {
            let message = format!(
                "`setmaxnreg` cannot {} from {own} registers to {count}",
                if grows { "go up" } else { "go down" }
            );
            return Err(self.misuse(message, "use `.inc` to go up and `.dec` to go down"));
        }
        match (self.block().spare_registers + own).checked_sub(count) {
            Some(spare) => {
                (self.block().spare_registers, self.warp.registers) = (spare, Some(count));
                self.world.cluster.events += 1;
            }
            None => self.block_lanes(self.lanes, Wait::Registers(count - own)),
        }
        Ok(())
    }
}
