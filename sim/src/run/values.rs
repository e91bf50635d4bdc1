//! Reads and writes the values of the instruction at hand, and follows those that are unwritten or not ready.

use super::Turn;
use crate::{
    check::unknown_result,
    finding::{Kind, Severity},
    lanes::{self, LaneSet},
    state::{File, Spot, Status},
};
use nvvm_model::does::{In, LANES, Lanes, Operation, Queue, Slot};
use std::num::NonZeroU32;

impl Turn<'_, '_> {
    #[inline(always)]
    pub(super) fn value(&self, slot: Slot) -> &Lanes {
        match slot {
            Slot::Register(index) => &self.warp.file.values[self.path.frame.base + index as usize],
            Slot::Temporary(index) => &self.world.machine.temporaries.values[index as usize],
            Slot::Constant(index) => &self.world.machine.code.constants[index as usize],
        }
    }

    #[inline(always)]
    fn file(&self, slot: Slot) -> Option<(&File, usize)> {
        match slot {
            Slot::Register(index) => Some((&self.warp.file, self.path.frame.base + index as usize)),
            Slot::Temporary(index) => Some((&self.world.machine.temporaries, index as usize)),
            Slot::Constant(_) => None,
        }
    }

    #[inline(always)]
    pub(super) fn file_mut(&mut self, slot: Slot) -> (&mut File, usize) {
        match slot {
            Slot::Register(index) => (&mut self.warp.file, self.path.frame.base + index as usize),
            Slot::Temporary(index) | Slot::Constant(index) => (&mut self.world.machine.temporaries, index as usize),
        }
    }

    #[inline(always)]
    pub(super) fn status(&self, slot: Slot) -> Status {
        self.file(slot).and_then(|(file, index)| file.status.get(index).copied()).unwrap_or_default()
    }

    pub(super) fn unknown(&self, slot: Slot) -> Lanes {
        self.file(slot).map_or([0; LANES], |(file, index)| file.unknown(index))
    }

    /// A temporary that takes an action's result.
    #[inline(always)]
    pub(super) fn output(&mut self, index: u32) -> &mut Lanes {
        &mut self.world.machine.temporaries.values[index as usize]
    }

    /// Says which bits of an action's result hang on what nothing wrote, and which site read that.
    pub(super) fn set_unknown(&mut self, output: u32, bits: &Lanes, origin: Option<u32>) {
        self.world.machine.temporaries.set_unknown(output as usize, self.lanes, bits, origin);
    }

    /// Says that an action's result is not ready until the warp's products so far have been waited for.
    pub(super) fn set_pending(&mut self, output: u32) {
        let owner = NonZeroU32::new(self.warp.time).map(|time| (time, self.path.site));
        self.world
            .machine
            .temporaries
            .status
            .get_mut(output as usize)
            .into_iter()
            .for_each(|status| status.owner = owner);
    }

    /// An operand that decides what the machine does, and so must be known.
    #[inline]
    pub(super) fn input<const BITS: u32>(&mut self, input: In<BITS>) -> Lanes {
        self.must_know(input.0, "an operand that steers an instruction");
        *self.value(input.0)
    }

    /// The same for an operand that all lanes agree on.
    pub(super) fn uniform<const BITS: u32>(&mut self, input: In<BITS>) -> u64 {
        self.input(input)[lanes::first(self.lanes)]
    }

    /// `role` completes the words "reaches".
    #[inline(always)]
    pub(super) fn must_know(&mut self, slot: Slot, role: &str) {
        let status = self.status(slot);
        if !status.is_plain(self.lanes) {
            self.must_be_ready(slot);
            self.report_unknown(status.unknown & self.lanes, status.origin, role);
        }
    }

    pub(super) fn report_unknown(&mut self, set: LaneSet, origin: Option<u32>, role: &str) {
        // Compilers leave a register unset where they have shown that its value does not matter.
        let severity = if origin.is_some() { Severity::Error } else { Severity::Warning };
        let (here, machine) = (self.spot(lanes::first(set)), &mut *self.world.machine);
        if set != 0 && machine.is_new(Kind::UninitialisedRead, severity, [origin.unwrap_or(here.site); 2]) {
            let read =
                origin.filter(|site| *site != here.site).map(|site| (Spot { site, ..here }, "gets it from here"));
            let spots = Vec::from_iter([(here, "uses it")].into_iter().chain(read));
            let what = if origin.is_some() { "a value that nothing wrote" } else { "a register that was never set" };
            let help = "write it first, or select a known value in the threads that have none";
            machine.find(Kind::UninitialisedRead, severity, format!("{what} reaches {role}"), help, &spots);
        }
    }

    pub(super) fn must_be_ready(&mut self, slot: Slot) {
        if let Some((_, site)) = self.owner(slot) {
            let (here, message) = (self.here(), "a register is used while a matrix product may still write it");
            let help = "commit the product with `wgmma.commit_group`, and wait for it with `wgmma.wait_group`";
            let spots = [(here, "uses it"), (Spot { site, ..here }, "starts the product")];
            self.world.machine.find_once(Kind::UnfinishedAsync, message, help, &spots);
        }
    }

    pub(super) fn owner(&self, slot: Slot) -> Option<(NonZeroU32, u32)> {
        self.status(slot).owner.filter(|(time, _)| time.get() > self.warp.finished[Queue::Products as usize])
    }

    /// Works out the status of a result from operands that are not plain. Call it before the result is written.
    #[cold]
    pub(super) fn follow(&mut self, operation: Operation, to: Slot, from: [Slot; 3], written: LaneSet) {
        // ptxas keeps a product's result in place through the moves that a compiler writes for it.
        let only_moves = matches!(operation, Operation::Move | Operation::Extract { .. } | Operation::Insert(_));
        let owner = from.iter().find_map(|slot| self.owner(*slot)).filter(|_| only_moves);
        if !only_moves {
            from.into_iter().for_each(|slot| self.must_be_ready(slot));
        }
        let unknown = from.map(|slot| Some(self.status(slot)).filter(|status| status.unknown & self.lanes != 0));
        let bits = unknown.iter().any(Option::is_some).then(|| {
            let (values, masks, mut bits) =
                (from.map(|slot| self.value(slot)), from.map(|slot| self.unknown(slot)), [0; LANES]);
            for lane in lanes::each(self.lanes) {
                bits[lane] =
                    unknown_result(operation, values.map(|all| all[lane]), [0, 1, 2].map(|at| masks[at][lane]));
            }
            bits
        });
        let (file, index) = self.file_mut(to);
        match bits {
            Some(bits) => {
                file.set_unknown(index, written, &bits, unknown.iter().flatten().find_map(|status| status.origin))
            }
            None => file.status[index].clear(written),
        }
        file.status[index].owner = owner;
    }
}
