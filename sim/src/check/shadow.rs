//! The latest accesses to each line of memory, and which of them a new one races with.

use super::{Agent, Clock, Knowledge};
use crate::lanes::{self, LaneSet};
use nvvm_model::does::{Queue, Scope};
use smallvec::SmallVec;

/// The bytes of a line, each of which has a bit in a mask.
pub const LINE: usize = 64;
const LINES_IN_PAGE: usize = 16;
/// A line forgets some of its unordered writes past this many, so that memory grows only with the data.
const MOST_WRITES: usize = 96;

/// Who makes an access for a thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Thread,
    Queue(Queue),
    /// A copy that ends on an mbarrier. It is made when it lands, with what the thread knew when it started it.
    Landing,
}

/// One instruction's access, for any lanes and bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    pub agent: Agent,
    pub time: u32,
    pub site: u32,
    /// The warp that ran the instruction, and its block's rank.
    pub warp: u8,
    pub rank: u8,
    pub via: Via,
    pub is_write: bool,
    /// Of an atomic or otherwise strong access.
    pub scope: Option<Scope>,
    /// The warp makes it as a whole, so it keeps its order with the accesses of all the warp's lanes.
    pub is_collective: bool,
}

/// An access to one line.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub bytes: u64,
    pub access: Access,
    pub lanes: LaneSet,
    /// Lanes in a row touch so many bytes each, from `start` on. With 0, each lane touches all the bytes.
    pub each: u8,
    pub start: u8,
    /// It is one of several unordered writes of the same value.
    pub is_twin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    Race,
    SameValue,
    Proxy,
}

pub struct Conflict {
    pub problem: Problem,
    /// The earlier access and the new one, each with a lane that takes part.
    pub sides: [(Access, usize); 2],
    pub offset: usize,
}

#[derive(Default)]
struct Line {
    writes: SmallVec<[Entry; 1]>,
    reads: SmallVec<[Entry; 1]>,
}

#[derive(Default)]
pub struct Shadow {
    pages: Vec<Option<Box<[Line; LINES_IN_PAGE]>>>,
    /// A line forgets some of its reads past this many. With 0, nothing is recorded.
    pub most_reads: usize,
    pub blocks_in_cluster: u32,
}

impl Access {
    pub fn is_async(&self) -> bool {
        self.via != Via::Thread
    }

    /// The small copies go through the generic proxy, and tensor memory has no proxies.
    fn is_in_async_proxy(&self) -> bool {
        !matches!(self.via, Via::Thread | Via::Queue(Queue::Copies | Queue::TensorLoads | Queue::TensorStores))
    }

    /// Whether the order of the program alone puts this before `later`, where both come from one thread.
    fn leads(&self, later: &Self) -> bool {
        let keeps_order = matches!(self.via, Via::Queue(Queue::TensorWork | Queue::TensorLoads | Queue::TensorStores));
        (self.agent.block, self.warp) == (later.agent.block, later.warp)
            && later.via != Via::Landing
            && (self.via == Via::Thread || (keeps_order && self.via == later.via))
    }

    /// Whether all that races with an earlier access would race with this write too. Another atomic would not.
    fn covers(&self, earlier: &Self) -> bool {
        self.scope.is_none() || earlier.scope.is_some()
    }

    /// Whether both are strong, and each has the other in its scope.
    fn is_atomic_with(&self, other: &Self, blocks_in_cluster: u32) -> bool {
        let (a, b) = (self.agent.block, other.agent.block);
        match self.scope.min(other.scope) {
            None => false,
            Some(Scope::Block) => a == b,
            Some(Scope::Cluster) => a / blocks_in_cluster == b / blocks_in_cluster,
            Some(_) => true,
        }
    }
}

impl Entry {
    fn lanes_at(&self, byte: u32) -> LaneSet {
        match (byte - u32::from(self.start)).checked_div(self.each.into()) {
            Some(steps) => 1 << (self.lanes.trailing_zeros() + steps),
            None => self.lanes,
        }
    }

    /// A byte among `bytes` at which this access is not known to come before `later`, with a lane of each.
    #[inline]
    fn unordered(&self, later: &Self, mut bytes: u64, clock: &Clock, leads: bool) -> Option<(u32, [usize; 2])> {
        let is_lane_for_lane =
            self.each > 0 && (self.each, self.start, self.lanes) == (later.each, later.start, later.lanes);
        if leads && (is_lane_for_lane || self.access.is_collective || later.access.is_collective) {
            return None;
        }
        // The work of a block's tensor cores runs in the order in which threads have started it.
        let is_pipelined = [self.access.via, later.access.via] == [Via::Queue(Queue::TensorWork); 2];
        let slot = if is_pipelined { self.access.warp.into() } else { self.access.agent.slot };
        let known = clock.lanes_known(Agent { slot, ..self.access.agent }, self.access.time);
        while bytes != 0 && self.lanes & !known != 0 {
            let byte = bytes.trailing_zeros();
            let (earlier, new) = (self.lanes_at(byte), later.lanes_at(byte));
            let own = if leads && new.is_power_of_two() { new } else { 0 };
            // Of lanes that wrote one value together, a reader needs only one.
            let has_seen_one = self.access.is_write
                && !later.access.is_write
                && (earlier & known != 0 || (leads && new & !earlier == 0));
            let missing = earlier & !known & !own;
            if missing != 0 && !has_seen_one {
                let lane = lanes::first(missing);
                let other = Some(new & !(1 << lane)).filter(|others| *others != 0).unwrap_or(new);
                return Some((byte, [lane, lanes::first(other)]));
            }
            bytes &= if self.each == 0 && later.each == 0 { 0 } else { bytes - 1 };
        }
        None
    }
}

fn record(list: &mut SmallVec<[Entry; 1]>, new: Entry, most: usize) {
    match list.last_mut() {
        Some(last)
            if last.access == new.access && (last.lanes, last.each, last.start) == (new.lanes, new.each, new.start) =>
        {
            last.bytes |= new.bytes;
            last.is_twin |= new.is_twin;
        }
        _ => {
            if list.len() >= most {
                // The oldest and the newest are the likeliest to be unordered with what comes.
                list.drain(most / 4..most * 3 / 4);
            }
            list.push(new);
        }
    }
}

impl Shadow {
    fn line(&mut self, index: usize) -> &mut Line {
        let page = index / LINES_IN_PAGE;
        if page >= self.pages.len() {
            self.pages.resize_with(page + 1, || None);
        }
        &mut self.pages[page].get_or_insert_default()[index % LINES_IN_PAGE]
    }

    /// Holds an access against those before it, and remembers it. `changed` has the bytes to which a write gives a
    /// new value.
    #[inline]
    pub fn touch(&mut self, index: usize, mut new: Entry, changed: u64, known: &Knowledge, out: &mut Vec<Conflict>) {
        let (most_reads, blocks_in_cluster, access) = (self.most_reads, self.blocks_in_cluster, new.access);
        if most_reads == 0 {
            return;
        }
        let line = self.line(index);
        let mut conflict = |problem: Problem, earlier: &Entry, (byte, lanes): (u32, [usize; 2])| {
            let sides = [(earlier.access, lanes[0]), (access, lanes[1])];
            out.push(Conflict { problem, sides, offset: index * LINE + byte as usize });
        };
        let unordered = |earlier: &Entry, new: &Entry, bytes: u64| {
            earlier.unordered(new, earlier.bytes & bytes, &known.ordered, earlier.access.leads(&access))
        };
        let mut has_emptied = false;
        for at in 0..line.writes.len() {
            let earlier = line.writes[at];
            if earlier.bytes & new.bytes == 0 {
                continue;
            } else if earlier.access.is_atomic_with(&access, blocks_in_cluster) {
                // Only its own thread's write takes an atomic write's place.
                if !access.is_write || !earlier.access.leads(&access) || earlier.lanes != new.lanes {
                    continue;
                }
            } else if let Some(found) = unordered(&earlier, &new, new.bytes) {
                if !access.is_write {
                    let seen_twins =
                        line.writes.iter().filter(|other| other.is_twin && unordered(other, &new, new.bytes).is_none());
                    let unseen = new.bytes & !seen_twins.fold(0, |bytes, other| bytes | other.bytes);
                    unordered(&earlier, &new, unseen)
                        .into_iter()
                        .for_each(|found| conflict(Problem::Race, &earlier, found));
                } else if let Some(found) = unordered(&earlier, &new, changed) {
                    conflict(Problem::Race, &earlier, found);
                } else {
                    conflict(Problem::SameValue, &earlier, found);
                    (line.writes[at].is_twin, new.is_twin) = (true, true);
                    continue;
                }
            } else if access.is_in_async_proxy() && !earlier.access.is_in_async_proxy() {
                let unfenced = earlier.unordered(&new, earlier.bytes & new.bytes, &known.proxied, false);
                unfenced.into_iter().for_each(|found| conflict(Problem::Proxy, &earlier, found));
            }
            if access.is_write && access.covers(&earlier.access) {
                line.writes[at].bytes &= !new.bytes;
                has_emptied |= line.writes[at].bytes == 0;
            }
        }
        if !access.is_write {
            return record(&mut line.reads, new, most_reads);
        } else if has_emptied {
            line.writes.retain(|earlier| earlier.bytes != 0);
        }
        line.reads.retain(|earlier| {
            if earlier.bytes & new.bytes != 0 && !earlier.access.is_atomic_with(&access, blocks_in_cluster) {
                let racing = if new.is_twin { changed } else { new.bytes };
                unordered(earlier, &new, racing).into_iter().for_each(|found| conflict(Problem::Race, earlier, found));
                earlier.bytes &= if access.covers(&earlier.access) { !racing } else { u64::MAX };
            }
            earlier.bytes != 0
        });
        record(&mut line.writes, new, MOST_WRITES);
    }

    /// Holds a read against the writes before it, and forgets it.
    pub fn glance(&mut self, index: usize, new: Entry, known: &Knowledge, out: &mut Vec<Conflict>) {
        let reads = std::mem::take(&mut self.line(index).reads);
        self.touch(index, new, 0, known, out);
        self.line(index).reads = reads;
    }
}
