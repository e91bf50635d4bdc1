//! Sets up the machine for a launch, and each cluster when it starts.

use super::Turn;
use crate::{
    check::{Shadow, Views},
    decode::{Code, LOCAL_START, MAX_GLOBAL_BYTES, MAX_GLOBALS, SHARED_START, global_address},
    lanes::LaneSet,
    launch::{Argument, Launch, Options, Report},
    state::{Block, Cluster, File, Flow, Frame, Global, Machine, Path, Readiness, Region, Shape, Warp, World},
};
use nvvm_model::{
    Result,
    does::{LANES, mask},
    launch::misfit,
};
use std::rc::Rc;

/// A buffer is aligned to this and no more, as the driver promises.
const BUFFER_ALIGN: u64 = 256;
/// How many reads a line remembers. Shared memory is small, and all the warps of a block may read one line.
const GLOBAL_READS: usize = 16;
const SHARED_READS: usize = 256;
/// Of one multiprocessor.
const REGISTERS: u64 = 1 << 16;

impl<'c> Machine<'c> {
    /// With no global memory and no parameters.
    pub(super) fn empty(code: &'c Code, shape: Shape, options: Options) -> Self {
        let mut machine = Self {
            code,
            shape,
            options,
            random: fastrand::Rng::with_seed(options.seed),
            globals: Vec::new(),
            constants: Region::new(code.constant_bytes.clone(), Shadow::default()),
            parameters: Region::default(),
            heap: None,
            temporaries: File::default(),
            scratch: Default::default(),
            next_cluster: 0,
            changes: 0,
            report: Report::default(),
            timeline: Default::default(),
            error: None,
            reported: Default::default(),
            surroundings: None,
        };
        machine.temporaries.grow(code.temporaries as usize, options.checks);
        machine
    }

    /// Takes the launch's buffers, unless it is refused. They are the globals that follow the kernel's own.
    pub(super) fn new(code: &'c Code, launch: &mut Launch, options: Options) -> Result<Self> {
        let shape = Shape::new(code, launch)?;
        if launch.buffers.len() + launch.arguments.len() >= MAX_GLOBALS / 2
            || launch.buffers.iter().any(|buffer| buffer.bytes.len() as u64 > MAX_GLOBAL_BYTES)
        {
            return Err(misfit(
                &code.name,
                format!("it may have {} buffers and arguments, each of up to 4 GiB", MAX_GLOBALS / 2 - 1),
            ));
        }
        let mut machine = Self::empty(code, shape, options);
        code.globals.iter().for_each(|(name, bytes)| _ = machine.add_global(name.clone(), bytes.clone(), true));
        for buffer in &mut launch.buffers {
            let index = machine.add_global(buffer.name.clone(), std::mem::take(&mut buffer.bytes), buffer.is_written);
            machine.globals[index].start += BUFFER_ALIGN;
        }
        for (parameter, argument) in code.parameters.iter().zip(&launch.arguments) {
            let address = |machine: &Self, buffer: usize| machine.globals[code.globals.len() + buffer].start;
            let bytes = match argument {
                Argument::Buffer(buffer) => address(&machine, *buffer).to_le_bytes().into(),
                Argument::Integer(bytes) | Argument::Float(bytes) | Argument::Bytes(bytes) => bytes.clone(),
                Argument::TensorMap(buffer, map) if parameter.place.len() == 8 => {
                    let copy = machine.add_global(
                        parameter.name.clone(),
                        map.encode(address(&machine, *buffer)).0.into(),
                        true,
                    );
                    machine.globals[copy].start.to_le_bytes().into()
                }
                Argument::TensorMap(buffer, map) => map.encode(address(&machine, *buffer)).0.into(),
            };
            machine.parameters.bytes.resize(parameter.place.start, 0);
            machine.parameters.bytes.extend(bytes);
        }
        Ok(machine)
    }

    /// A region that the checks watch.
    pub(super) fn region(&self, bytes: Vec<u8>, is_written: bool, most_reads: usize) -> Region {
        let (length, mut shadow) = (bytes.len(), Shadow::default());
        (shadow.most_reads, shadow.blocks_in_cluster) = (most_reads, self.shape.blocks_in_cluster());
        let mut region = Region::new(bytes, shadow);
        region.mark_unwritten(0..if self.options.checks && !is_written { length } else { 0 });
        region
    }

    fn shared_memory(&self, length: usize) -> Region {
        let mut region = self.region(vec![0; length], true, SHARED_READS);
        // The driver clears its own part.
        region.mark_unwritten(SHARED_START as usize..if self.options.checks { length } else { SHARED_START as usize });
        region
    }

    pub(super) fn add_global(&mut self, name: String, bytes: Vec<u8>, is_written: bool) -> usize {
        let region = self.region(bytes, is_written, GLOBAL_READS);
        self.globals.push(Global { name, start: global_address(self.globals.len()), region });
        self.globals.len() - 1
    }

    /// How many registers each thread starts with, if the kernel fixes that.
    fn registers(&self) -> Option<u32> {
        let number = |name: &str| {
            self.code.setting(name).map(|values| values.iter().fold(1, |all: u64, one| all.saturating_mul(*one)))
        };
        let threads = number("reqntid").or(number("maxntid"));
        let fitting = threads
            .and_then(|threads| REGISTERS.checked_div(threads.saturating_mul(number("minnctapersm").unwrap_or(1))));
        [number("maxnreg").map(|most| most.min(256).next_multiple_of(8)), fitting]
            .into_iter()
            .flatten()
            .min()
            .map(|most| (most.min(256) / 8 * 8) as u32)
    }

    /// `files` are those of warps that have ended, whose memory is used again.
    pub(super) fn start_cluster(&mut self, files: &mut Vec<File>) -> Flow<(Cluster, Vec<Warp>)> {
        let (shape, code) = (self.shape, self.code);
        let first = self.next_cluster * shape.blocks_in_cluster();
        self.next_cluster += 1;
        let shared = if shape.dynamic_shared > 0 {
            code.dynamic_start() + u64::from(shape.dynamic_shared)
        } else {
            SHARED_START + code.static_shared
        };
        let block = |number: u32| Block {
            number,
            index: shape.block_index(number),
            shared: self.shared_memory(shared as usize),
            live_warps: shape.warps(),
            ..Block::default()
        };
        let mut cluster =
            Cluster { blocks: (first..first + shape.blocks_in_cluster()).map(block).collect(), ..Cluster::default() };
        let frame = Rc::new(Frame { routine: 0, base: 0, depth: 0, caller: None, stack_tops: [LOCAL_START; LANES] });
        let (mut warps, registers) = (Vec::new(), self.registers());
        for (rank, index) in
            (0..shape.blocks_in_cluster()).flat_map(|rank| (0..shape.warps()).map(move |index| (rank, index)))
        {
            let live = mask((shape.threads() - 32 * index).min(32)) as LaneSet;
            let mut warp = Warp {
                rank,
                index,
                live,
                paths: Vec::new(),
                file: files.pop().unwrap_or_default(),
                stack_tops: frame.stack_tops,
                carry: 0,
                meeting: Box::default(),
                round: Rc::default(),
                cluster_round: None,
                registers,
                asleep_at: None,
                polled: [None; 4],
                long_turns: 0,
                time: 1,
                views: Views::new(live),
                groups: Default::default(),
                finished: Default::default(),
                tensor: Default::default(),
            };
            warp.file.clear();
            let path = Path { site: 0, lanes: live, frame: frame.clone(), readiness: Readiness::Ready, wait: None };
            let world = World { machine: self, cluster: &mut cluster };
            Turn {
                world,
                warp: &mut warp,
                path: path.clone(),
                next: 0,
                enabled: live,
                lanes: live,
                again: 0,
                is_polling: false,
            }
            .enter()?;
            warp.paths.push(path);
            warps.push(warp);
        }
        Ok((cluster, warps))
    }
}
