//! The state of one lane of a made-up GPU, on which both the source and the PTX run.
//!
//! An op computes nothing real here. Its results are a hash of its name, its operands and the state
//! that it is declared to read, and it scrambles the state that it is declared to write.

use crate::programs::{
    layout::{CELL_BYTES, INPUT_BYTES, Region, SCRATCH_BYTES},
    random::{hash, mix},
};
use nvvm_model::{EffectSet, Resource};
use std::collections::HashMap;

/// The memories that plain loads and stores reach too.
const MEMORIES: [(Region, Resource); 3] =
    [(Region::Global, Resource::Global), (Region::Shared, Resource::Shared), (Region::Local, Resource::Local)];

/// One run of an op that is not free to move, or one volatile access.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    pub name: &'a str,
    pub effects: EffectSet,
    /// A hash of all that it was given.
    pub given: u64,
    /// The calls that led here. In the source, the statement and the round of each loop too.
    pub context: u64,
    /// The instruction, in that context.
    pub place: u64,
}

pub struct Lane<'a> {
    pub number: u32,
    pub events: Vec<Event<'a>>,
    /// What the lane's cells hold, in the order of `MEMORIES`.
    pub cells: [[u8; CELL_BYTES]; 3],
    pub exited: bool,
    seed: u64,
    scratch: Vec<u8>,
    /// A hash of all that ops have written to each resource.
    resources: [u64; Resource::NAMED.len()],
    runs: HashMap<&'a str, u64>,
}

fn noise(seed: u64, at: u64) -> u8 {
    mix(seed, at) as u8
}

impl<'a> Lane<'a> {
    pub fn new(number: u32, seed: u64) -> Self {
        let cells = [1, 2, 3].map(|memory| {
            let seed = mix(mix(seed, memory), number.into());
            std::array::from_fn(|at| noise(seed, at as u64))
        });
        let (events, scratch, runs) = Default::default();
        let resources = [seed; Resource::NAMED.len()];
        Self { number, events, cells, exited: false, seed, scratch, resources, runs }
    }

    /// Runs an op, and gives the number that its results come from.
    pub fn perform(&mut self, name: &'a str, effects: EffectSet, operands: u64, (context, at): (u64, u32)) -> u64 {
        let mut given = mix(hash(name.as_bytes()), operands);
        let memory = |resource: Resource| MEMORIES.iter().position(|(_, known)| *known == resource);
        for (index, (_, resource)) in Resource::NAMED.into_iter().enumerate() {
            if effects.contains(EffectSet::reading(resource)) {
                let cells = memory(resource).map_or(0, |memory| hash(&self.cells[memory]));
                given = mix(mix(given, self.resources[index]), cells);
            }
        }
        if !effects.is_speculatable() {
            self.events.push(Event { name, effects, given, context, place: mix(context, at.into()) });
        }
        if !effects.is_removable() {
            let runs = self.runs.entry(name).or_default();
            *runs += 1;
            given = mix(given, *runs);
        }
        for (index, (_, resource)) in Resource::NAMED.into_iter().enumerate() {
            if effects.contains(EffectSet::writing(resource)) {
                self.resources[index] = mix(self.resources[index], given);
                // It may write only a part, so what each byte held before still counts.
                if let Some(memory) = memory(resource) {
                    (0..).zip(&mut self.cells[memory]).for_each(|(at, byte)| *byte ^= noise(given, at));
                }
            }
        }
        self.exited |= effects.contains(EffectSet::EXITS);
        mix(mix(given, self.seed), self.number.into())
    }

    pub fn load(&mut self, address: u64, bytes: &mut [u8], volatile: bool) {
        // An op may take its address as an integer, which leads anywhere.
        let (region, offset) = Region::of(address).unwrap_or((Region::ReadOnly, address as u32 as usize));
        for (at, byte) in (offset..).zip(bytes) {
            *byte = match region {
                Region::Inputs if at < INPUT_BYTES => {
                    Region::ALL.get(at / 8).map_or(0, |region| region.start().to_le_bytes()[at % 8])
                }
                Region::Inputs | Region::ReadOnly => noise(self.seed, region.start() + at as u64),
                Region::Scratch => self.scratch.get(at % SCRATCH_BYTES).copied().unwrap_or(0),
                _ => self.cells_of(region)[at % CELL_BYTES],
            };
        }
        self.note_access("a volatile load", region, volatile.then_some(address));
    }

    pub fn store(&mut self, address: u64, bytes: &[u8], volatile: bool) {
        let writable = Region::of(address).filter(|(region, _)| !matches!(region, Region::Inputs | Region::ReadOnly));
        let Some((region, offset)) = writable else {
            return self.note_access("a store outside the buffers", Region::Local, Some(mix(address, hash(bytes))));
        };
        for (at, byte) in (offset..).zip(bytes) {
            match region {
                Region::Scratch => {
                    let at = at % SCRATCH_BYTES;
                    self.scratch.resize(self.scratch.len().max(at + 1), 0);
                    self.scratch[at] = *byte;
                }
                _ => self.cells_of(region)[at % CELL_BYTES] = *byte,
            }
        }
        self.note_access("a volatile store", region, volatile.then(|| mix(address, hash(bytes))));
    }

    fn cells_of(&mut self, region: Region) -> &mut [u8; CELL_BYTES] {
        &mut self.cells[MEMORIES.iter().position(|(known, _)| *known == region).unwrap_or_default()]
    }

    fn note_access(&mut self, name: &'static str, region: Region, given: Option<u64>) {
        if let (Some(given), Some((_, resource))) = (given, MEMORIES.iter().find(|(known, _)| *known == region)) {
            self.events.push(Event { name, effects: EffectSet::writing(*resource), given, context: 0, place: 0 });
        }
    }
}
