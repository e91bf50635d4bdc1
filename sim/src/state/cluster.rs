//! A cluster and its blocks. A launch without clusters has one for each block.

use super::{
    machine::{Flow, Machine},
    memory::{Area, Region},
    spot::Spot,
    tensor,
};
use crate::{
    check::{Access, Agent, Knowledge},
    lanes::LaneSet,
};
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

/// One use of a barrier, from its first arrival to its end.
#[derive(Default)]
pub struct Round {
    /// In warps.
    pub arrived: u32,
    /// `None` for all the warps that have not exited.
    pub expected: Option<u32>,
    /// How many threads voted yes, and how many voted.
    pub votes: [u32; 2],
    pub known: Knowledge,
    /// The `fenced` and the `seen` of the threads that have arrived.
    pub unfinished: [[Knowledge; 3]; 2],
    pub first: Option<Spot>,
    pub is_over: bool,
}

#[derive(Default)]
pub struct Mbarrier {
    pub count: u32,
    pub phase: u32,
    /// The arrivals and the bytes that this phase still lacks.
    pub pending: u32,
    pub bytes: i64,
    /// What has been handed to it by releases, and by asynchronous work, which even a relaxed wait sees.
    pub gathered: [Knowledge; 2],
    /// The same when the last phase ended.
    pub completed: [Knowledge; 2],
    /// The agent of the copies that end on it, and how many have.
    pub slot: u16,
    pub landings: u32,
}

#[derive(Default)]
pub struct Block {
    /// Its place in the launch.
    pub number: u32,
    pub index: [u32; 3],
    pub shared: Region,
    pub tensor_memory: Region,
    pub tensor: tensor::OfBlock,
    pub live_warps: u32,
    /// The 16 named barriers, and then one for each warpgroup.
    pub barriers: [Rc<RefCell<Round>>; 24],
    /// By offset.
    pub mbarriers: FxHashMap<usize, Mbarrier>,
    /// For each thread of one warp.
    pub spare_registers: u32,
    /// What its exited warps knew, and where the last one left.
    pub departed: Knowledge,
    pub exit: Option<Spot>,
    /// The last access to its shared memory by each warp of another block.
    pub visits: FxHashMap<Agent, (Access, LaneSet)>,
}

/// Asynchronous work that takes effect when the scheduler chooses.
pub type Landing = Box<dyn FnOnce(&mut World) -> Flow>;

#[derive(Default)]
pub struct Cluster {
    /// By rank.
    pub blocks: Vec<Block>,
    /// The stack of each thread, if the kernel has one.
    pub stacks: Vec<Region>,
    pub barrier: Rc<RefCell<Round>>,
    pub landings: Vec<Landing>,
    /// Counts what may unblock a warp. A blocked warp sleeps until this changes.
    pub events: u64,
}

/// All that an instruction can reach outside its own warp.
pub struct World<'w, 'c> {
    pub machine: &'w mut Machine<'c>,
    pub cluster: &'w mut Cluster,
}

impl World<'_, '_> {
    #[inline]
    pub fn region(&mut self, area: Area) -> &mut Region {
        match area {
            Area::Global(index) => &mut self.machine.globals[index as usize].region,
            Area::Constant => &mut self.machine.constants,
            Area::Parameters => &mut self.machine.parameters,
            Area::Shared(rank) => &mut self.cluster.blocks[rank as usize].shared,
            Area::Tensor(rank) => &mut self.cluster.blocks[rank as usize].tensor_memory,
            Area::Local(thread) => {
                let stacks = &mut self.cluster.stacks;
                if stacks.len() <= thread as usize {
                    stacks.resize_with(thread as usize + 1, Region::default);
                }
                &mut stacks[thread as usize]
            }
        }
    }

    #[inline(always)]
    pub fn checks(&self) -> bool {
        self.machine.options.checks
    }

    /// The thread that made an access.
    pub fn spot_of(&self, access: &Access, lane: usize) -> Spot {
        let first = access.agent.block - access.agent.block % self.machine.shape.blocks_in_cluster();
        Spot {
            site: access.site,
            block: first + u32::from(access.rank),
            thread: u32::from(access.warp) * 32 + lane as u32,
        }
    }
}
