//! Runs a kernel in the simulator for one lane, with the lane's made-up ops and memory in place of the real ones.

use super::{
    fault::{Fault, FaultKind},
    lane::Lane,
};
use crate::programs::random::mix;
use nvvm_model::{EffectSet, does::Type};
use nvvm_sim::{
    Argument, Kernel, Kind, Launch, Options,
    surroundings::{Held, Performed, StandIn, Surroundings},
};
use std::collections::HashMap;

/// No program runs nearly this many instructions in a lane.
const MAX_STEPS: u64 = 2_000_000;
/// Each lane runs as a thread of its own, so it is told its number.
pub const LANE_NUMBER: &str = "%laneid";

/// What an op's instruction does with one of its single operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    /// How many bits it reads; 0 if it only writes.
    pub reads: u32,
    pub writes: bool,
}

/// All that the judge knows of an op's instruction.
#[derive(Clone, Debug)]
pub struct Meaning {
    pub effects: EffectSet,
    pub accesses: Vec<Access>,
    /// It makes the results of earlier asynchronous ops ready.
    pub is_wait: bool,
}

/// By the instruction's name. One name may take several counts of operands.
pub type Meanings = HashMap<String, Vec<Meaning>>;

pub struct Machine<'a, 'l> {
    pub meanings: &'a Meanings,
    pub lane: &'l mut Lane<'a>,
    /// Whether using a result before its wait is a fault.
    pub checks_waits: bool,
}

struct Run<'m, 'a, 'l> {
    machine: &'m mut Machine<'a, 'l>,
    context: u64,
    fault: Option<Fault>,
}

/// Whether the simulator itself runs an instruction: arithmetic, flow, and what LLVM makes of plain loads and stores.
pub fn is_simulated(instruction: &StandIn, only_computes: &mut dyn FnMut() -> bool) -> bool {
    const PLAIN: [&str; 10] = ["volatile", "global", "shared", "local", "const", "param", "nc", "v2", "v4", "v8"];
    match Vec::from_iter(instruction.name.split('.'))[..] {
        ["ld" | "st", ref modifiers @ .., ty] => {
            Type::named(ty).is_some() && modifiers.iter().all(|modifier| PLAIN.contains(modifier))
        }
        _ => only_computes(),
    }
}

pub fn unknown(name: &str) -> Fault {
    FaultKind::Unreadable.because(format!("`{name}` belongs to none of the program's ops"))
}

fn low_bits(value: u128, bits: u32) -> u128 {
    value & !u128::MAX.unbounded_shl(bits)
}

impl Machine<'_, '_> {
    /// `context` tells this run's instructions from those of other runs.
    pub fn run(&mut self, kernel: &Kernel, arguments: Vec<Argument>, context: u64) -> Result<(), Fault> {
        let mut launch =
            Launch { grid: [1; 3], block: [1; 3], cluster: None, shared: 0, buffers: Vec::new(), arguments };
        let (mut options, mut run) = (Options::default(), Run { machine: self, context, fault: None });
        options.max_steps = MAX_STEPS;
        let report = kernel.run_in(&mut launch, &options, Some(&mut run));
        let report = report.map_err(|error| FaultKind::Effects.because(error.message()))?;
        let finding = report.errors().next().map(|finding| match finding.kind {
            Kind::UnfinishedAsync => FaultKind::Early.because("a result is used before its wait"),
            _ => FaultKind::Finding.because(&finding.message),
        });
        run.fault.or(finding).map_or(Ok(()), Err)
    }
}

impl Surroundings for Run<'_, '_, '_> {
    fn load(&mut self, address: u64, bytes: &mut [u8], is_volatile: bool) {
        self.machine.lane.load(address, bytes, is_volatile);
    }

    fn store(&mut self, address: u64, bytes: &[u8], is_volatile: bool) {
        self.machine.lane.store(address, bytes, is_volatile);
    }

    fn perform(&mut self, stand_in: &StandIn, sites: &[u32], values: &mut [Held]) -> Performed {
        let Machine { meanings, lane, checks_waits } = &mut *self.machine;
        if let (LANE_NUMBER, [to]) = (stand_in.name.as_str(), &mut *values) {
            (to.bits, to.is_written) = (lane.number.into(), true);
            return Performed::default();
        }
        let known = meanings.get_key_value(&stand_in.name).and_then(|(name, meanings)| {
            Some((name, meanings.iter().find(|meaning| meaning.accesses.len() == values.len())?))
        });
        let Some((name, meaning)) = known else {
            self.fault.get_or_insert(unknown(&stand_in.name));
            return Performed { exits: true, ..Performed::default() };
        };
        let is_async = meaning.effects.contains(EffectSet::ASYNC);
        let sources = || values.iter().zip(&meaning.accesses).filter(|(_, access)| access.reads > 0);
        // An asynchronous op may take over the registers of one that is still running.
        if !meaning.is_wait && sources().any(|(value, access)| value.is_pending && !(access.writes && is_async)) {
            self.fault.get_or_insert(FaultKind::Early.because(format!("`{name}` uses a result before its wait")));
        }
        let operands = sources().fold(0, |hash, (value, access)| {
            let bits = low_bits(value.bits, access.reads);
            mix(mix(hash, bits as u64), (bits >> 64) as u64)
        });
        let context = sites[1..].iter().fold(self.context, |context, call| mix(context, (*call).into()));
        let outcome = lane.perform(name, meaning.effects, operands, (context, sites[0]));
        // LLVM knows that a narrow load clears the rest of its register.
        let width = name.rsplit('.').next().and_then(Type::named).filter(|ty| ty.format().is_none()).map(Type::bits);
        let width = width.filter(|bits| matches!(bits, 8 | 16)).unwrap_or(128);
        for (index, (value, access)) in (0..).zip(values.iter_mut().zip(&meaning.accesses)) {
            let bits = u128::from(mix(outcome, index)) << 64 | u128::from(mix(index, outcome));
            (value.bits, value.is_written) = (low_bits(bits, width), access.writes);
        }
        Performed { starts: is_async && *checks_waits, waits: meaning.is_wait, exits: lane.exited }
    }
}
