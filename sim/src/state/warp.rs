//! A warp. Its lanes can part, make progress alone, and meet again.

use super::{cluster::Round, memory::Address, registers::File, tensor};
use crate::{check::Views, lanes::LaneSet};
use nvvm_model::does::{LANES, Lanes, Queue, Words};
use std::{cell::RefCell, rc::Rc};

pub const QUEUES: usize = Queue::ALL.len();

/// One call of a function.
pub struct Frame {
    pub routine: usize,
    /// Where its registers start. Lanes in different frames share rows of the file, each in its own lane.
    pub base: usize,
    pub depth: u32,
    /// The caller's frame, the site of the call, and the list that takes the results.
    pub caller: Option<(Rc<Frame>, u32, Option<usize>)>,
    /// The stack's end before the call.
    pub stack_tops: Lanes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    Ready,
    /// It could go on, but lets the warp's other lanes run first.
    Yielded,
    /// It runs its instruction again once something has happened.
    Blocked,
}

/// What lanes wait for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wait {
    Lanes(LaneSet),
    Barrier(usize),
    ClusterBarrier,
    Mbarrier(Address, u32),
    Memory(Address),
    Registers(u32),
    /// Completes the words "waits for".
    Other(&'static str),
}

/// Lanes that are at one instruction.
#[derive(Clone)]
pub struct Path {
    pub site: u32,
    pub lanes: LaneSet,
    pub frame: Rc<Frame>,
    pub readiness: Readiness,
    /// What it is blocked on or last polled, and where.
    pub wait: Option<(Wait, u32)>,
}

/// The lanes that wait for others of their warp, perhaps at different instructions.
#[derive(Default)]
pub struct Meeting {
    pub waiting: LaneSet,
    /// Those whose meeting has taken place, and that have yet to pick up their results.
    pub served: LaneSet,
    /// For each lane: the lanes that it waits for, and for what purpose.
    pub terms: [(LaneSet, u32); LANES],
    pub sites: [u32; LANES],
    /// What each brings: a value, its unknown bits, and a lane.
    pub brought: [Lanes; 3],
    /// What each gets: a value, its unknown bits, and the lanes that met.
    pub results: [Lanes; 3],
    pub origin: Option<u32>,
}

/// Asynchronous work that has been committed.
pub struct Group {
    pub lanes: LaneSet,
    /// The warp's time.
    pub time: u32,
    /// Where it was committed, and when on the run's timeline.
    pub site: u32,
    pub start: u64,
}

impl Wait {
    /// Completes the words "waits for".
    pub fn name(self) -> String {
        match self {
            Self::Lanes(_) => "lanes of its warp".into(),
            Self::Barrier(id @ ..16) => format!("barrier {id}"),
            Self::Barrier(_) => "its warpgroup".into(),
            Self::ClusterBarrier => "the cluster's barrier".into(),
            Self::Mbarrier(at, parity) => format!("parity {parity} of the mbarrier at {:#x}", at.offset),
            Self::Memory(_) => "memory to change".into(),
            Self::Registers(_) => "registers".into(),
            Self::Other(what) => what.into(),
        }
    }
}

pub struct Warp {
    /// Its block's rank, and its own place in the block.
    pub rank: u32,
    pub index: u32,
    /// The lanes that have not exited.
    pub live: LaneSet,
    /// All but the one that is running.
    pub paths: Vec<Path>,
    pub file: File,
    pub stack_tops: Lanes,
    pub carry: LaneSet,
    pub meeting: Box<Meeting>,
    /// The barriers that it has last arrived at.
    pub round: Rc<RefCell<Round>>,
    pub cluster_round: Option<Rc<RefCell<Round>>>,
    /// For each thread, if the kernel fixes that.
    pub registers: Option<u32>,
    /// The cluster's count of events when all its lanes were last blocked.
    pub asleep_at: Option<u64>,
    /// The last addresses that it read with a strong access. Reading one again is polling.
    pub polled: [Option<Address>; 4],
    /// How many turns in a row it has run to the end of.
    pub long_turns: u32,
    /// Its accesses are stamped with this. It moves on each time that it is handed to others.
    pub time: u32,
    pub views: Views,
    /// For each queue: the groups that have not been waited for, the oldest first.
    pub groups: [Vec<Group>; QUEUES],
    /// For each queue, the time of the last group that has been waited for.
    pub finished: [u32; QUEUES],
    pub tensor: tensor::OfWarp,
}
