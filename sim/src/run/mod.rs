//! Runs a launch. `cores` shares it out, `schedule` gives warps their turns, `step` runs their instructions,
//! and the other files give the primitives their behaviour.

mod access;
mod barrier;
mod boxes;
mod call;
mod copy;
mod cores;
mod deadlock;
mod dispatch;
mod exchange;
mod library;
mod locate;
mod mbarrier;
mod ordering;
mod outside;
mod queue;
mod races;
mod ranges;
mod schedule;
mod start;
mod step;
mod tensor;
mod values;

use crate::{
    check::Agent,
    decode::Kernel,
    finding::Kind,
    lanes::{self, LaneSet},
    launch::{Launch, Options, Report},
    state::{Block, Halt, Machine, Path, Spot, Warp, World},
    surroundings::Surroundings,
};
use nvvm_model::{
    Result,
    does::{Queue, Words},
};

impl Kernel {
    /// Runs a launch, and leaves the results in its buffers. A mistake in the kernel is a finding of the report. An
    /// error means that the launch does not fit, or that the run could not be finished.
    pub fn run(&self, launch: &mut Launch, options: &Options) -> Result<Report> {
        self.run_in(launch, options, None)
    }

    #[doc(hidden)]
    pub fn run_in<'c>(
        &'c self,
        launch: &mut Launch,
        options: &Options,
        surroundings: Option<&'c mut dyn Surroundings>,
    ) -> Result<Report> {
        let mut machine = Machine { surroundings, ..Machine::new(&self.0, launch, *options)? };
        let is_complete = cores::run(&mut machine).is_ok();
        for (buffer, global) in launch.buffers.iter_mut().zip(machine.globals.drain(self.0.globals.len()..)) {
            buffer.bytes = global.region.bytes;
        }
        // A race may be why the run went astray, and is the more useful answer.
        let error = machine.error.filter(|_| machine.report.errors().next().is_none());
        error.map_or(Ok(Report { is_complete, timeline: machine.timeline.spans, ..machine.report }), Err)
    }
}

/// A warp during its turn.
struct Turn<'w, 'c> {
    world: World<'w, 'c>,
    warp: &'w mut Warp,
    /// The lanes that are running, and their instruction.
    path: Path,
    /// Where they go after it.
    next: u32,
    /// Those of them that take part in the instruction, and in its step at hand.
    enabled: LaneSet,
    lanes: LaneSet,
    /// Those that run the instruction once more.
    again: LaneSet,
    /// Whether they have polled since they last went round a loop.
    is_polling: bool,
}

impl Turn<'_, '_> {
    fn block(&mut self) -> &mut Block {
        &mut self.world.cluster.blocks[self.warp.rank as usize]
    }

    fn block_number(&self) -> u32 {
        self.world.cluster.blocks[self.warp.rank as usize].number
    }

    /// The warp itself, or one of its queues.
    fn agent(&self, queue: Option<Queue>) -> Agent {
        let slot = queue.map_or(0, |queue| queue as u32 + 1) * self.world.machine.shape.warps() + self.warp.index;
        Agent { block: self.block_number(), slot: slot as u16 }
    }

    /// The first slot of a block's agents that is no warp's.
    fn first_free_slot(&self) -> usize {
        (Queue::ALL.len() + 1) * self.world.machine.shape.warps() as usize
    }

    fn spot(&self, lane: usize) -> Spot {
        Spot { site: self.path.site, block: self.block_number(), thread: self.warp.index * 32 + lane as u32 }
    }

    /// The instruction at hand, in its first lane.
    fn here(&self) -> Spot {
        self.spot(lanes::first(self.lanes))
    }

    /// Stops the run at a barrier or a collective op that is used wrongly.
    fn misuse(&mut self, message: impl Into<String>, help: &str) -> Halt {
        let here = self.here();
        self.world.machine.stop(Kind::BarrierMisuse, message, help, &[(here, "runs it")])
    }
}
