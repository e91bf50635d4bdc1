//! Hands stand-ins, loads and stores to the run's surroundings.

use super::Turn;
use crate::{
    lanes,
    state::Flow,
    surroundings::{Held, Leaf, Performed, StandIn},
};
use nvvm_model::does::{Data, Order, Pointer, Queue, Slot, Window, little_endian, mask};
use std::num::NonZeroU32;

/// No stack reaches this address, and the surroundings keep their memory above it.
const END_OF_OWN: u32 = 1 << 24;

impl Turn<'_, '_> {
    /// Whether a pointer leads to memory that the surroundings keep.
    #[inline(always)]
    pub(super) fn leads_outside(&self, pointer: Pointer) -> bool {
        self.world.machine.surroundings.is_some() && {
            let address = self.value(pointer.address)[lanes::first(self.lanes)];
            let is_in = |own: Window| pointer.window == own || own.start() >> 32 == address >> 32;
            !((is_in(Window::Local) || is_in(Window::Param)) && (address as u32) < END_OF_OWN)
        }
    }

    /// The surroundings give each byte one address, whatever the window.
    fn outside_address(&mut self, pointer: Pointer, lane: usize) -> u64 {
        self.must_know(pointer.address, "an address");
        self.value(pointer.address)[lane] & mask(32)
    }

    #[cold]
    pub(super) fn load_outside(&mut self, from: Pointer, size: usize, count: u32, order: Order, to: u32) {
        for lane in lanes::each(self.lanes) {
            let (address, mut bytes) = (self.outside_address(from, lane), vec![0; size * count as usize]);
            if let Some(outside) = &mut self.world.machine.surroundings {
                outside.load(address, &mut bytes, order.is_strong());
            }
            (to..).zip(bytes.chunks(size)).for_each(|(to, bytes)| self.output(to)[lane] = little_endian(bytes));
        }
    }

    #[cold]
    pub(super) fn store_outside(&mut self, to: Pointer, data: &Data, order: Order) {
        data.slots.iter().for_each(|slot| self.must_be_ready(*slot));
        for lane in lanes::each(self.lanes) {
            let (address, size) = (self.outside_address(to, lane), data.ty.bits() as usize / 8);
            let bytes = data.slots.iter().flat_map(|slot| self.value(*slot)[lane].to_le_bytes().into_iter().take(size));
            let bytes = Vec::from_iter(bytes);
            if let Some(outside) = &mut self.world.machine.surroundings {
                outside.store(address, &bytes, order.is_strong());
            }
        }
    }

    #[cold]
    pub(super) fn stand_in(&mut self, stand_in: &StandIn, slots: &[Vec<Slot>]) -> Flow {
        let frames = std::iter::successors(self.path.frame.caller.as_ref(), |(frame, ..)| frame.caller.as_ref());
        let sites = Vec::from_iter([self.path.site].into_iter().chain(frames.map(|(_, site, _)| *site)));
        let mut done = Performed::default();
        for lane in lanes::each(self.lanes) {
            let held = |halves: &Vec<Slot>| Held {
                bits: halves.iter().rfold(0, |bits, half| bits << 64 | u128::from(self.value(*half)[lane])),
                is_pending: halves.iter().any(|half| self.owner(*half).is_some()),
                is_written: false,
            };
            let mut values = Vec::from_iter(slots.iter().map(held));
            if let Some(outside) = &mut self.world.machine.surroundings {
                done = outside.perform(stand_in, &sites, &mut values);
            }
            if done.waits {
                self.warp.finished[Queue::Products as usize] = self.warp.time;
                self.warp.time += 1;
            }
            let owner = NonZeroU32::new(self.warp.time).filter(|_| done.starts).map(|time| (time, self.path.site));
            for ((leaf, halves), value) in stand_in.leaves.iter().zip(slots).zip(values) {
                let (Leaf::Register { bits, .. }, true) = (*leaf, value.is_written) else { continue };
                for (half, shift) in halves.iter().zip([0, 64]) {
                    let (file, index) = self.file_mut(*half);
                    file.values[index][lane] = (value.bits >> shift) as u64 & mask(bits);
                    if let Some(status) = file.status.get_mut(index) {
                        status.clear(1 << lane);
                        status.owner = owner;
                    }
                }
            }
        }
        if done.exits { self.exit() } else { Ok(()) }
    }
}
