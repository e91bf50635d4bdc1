//! Barriers in shared memory, which count arrivals and bytes.

use super::Turn;
use crate::{
    check::{Access, Entry, Knowledge, LINE, Via},
    finding::Kind,
    lanes::{self, LaneSet},
    state::{Address, Area, Flow, Mbarrier, Spot, Wait, World},
};
use nvvm_model::does::{In, Order, Pointer, Scope, Window};

/// Its state is kept beside the memory. This stands in its 8 bytes, so that overwriting them shows.
const SEAL: u64 = 0x6d62_6172_7269_6572;
const MAX_COUNT: u64 = (1 << 20) - 1;

/// One change to an mbarrier.
#[derive(Default)]
pub(super) struct Update<'k> {
    /// Bytes that are now expected, or if negative, that have come.
    pub bytes: i64,
    pub arrivals: u32,
    /// Whether later phases need that many arrivals fewer.
    pub drops: bool,
    pub released: Option<&'k Knowledge>,
    pub finished: Option<&'k Knowledge>,
}

impl World<'_, '_> {
    pub(super) fn mbarrier(&mut self, at: Address, spot: Spot) -> Flow<&mut Mbarrier> {
        let rank = if let Area::Shared(rank) = at.area { rank as usize } else { usize::MAX };
        let is_set = |block: &&crate::state::Block| {
            block.mbarriers.contains_key(&at.offset) && block.shared.read(at.offset, 8) == SEAL
        };
        if self.cluster.blocks.get(rank).filter(is_set).is_none() {
            let message = format!("the mbarrier at {} is not initialised", self.describe(at));
            let help =
                "run `mbarrier.init` on it, and then a barrier, before any thread uses it; let nothing overwrite it";
            return Err(self.machine.stop(Kind::BarrierMisuse, message, help, &[(spot, "uses it")]));
        }
        Ok(self.cluster.blocks[rank].mbarriers.entry(at.offset).or_default())
    }

    /// Gives the phase and the arrivals that it lacked before.
    pub(super) fn update_mbarrier(&mut self, at: Address, update: &Update, spot: Spot) -> Flow<[u32; 2]> {
        let barrier = self.mbarrier(at, spot)?;
        let before = [barrier.phase, barrier.pending];
        barrier.bytes += update.bytes;
        if update.arrivals > barrier.pending || barrier.bytes.unsigned_abs() > MAX_COUNT {
            let (pending, bytes) = (barrier.pending, barrier.bytes);
            let message = format!(
                "the mbarrier at {} overflows: {} more arrive while phase {} lacks {pending} arrivals and {bytes} bytes",
                self.describe(at),
                update.arrivals,
                before[0]
            );
            let help =
                "initialise it with the number of arrivals in one phase, and wait for a phase before arriving again";
            return Err(self.machine.stop(Kind::BarrierMisuse, message, help, &[(spot, "arrives")]));
        }
        barrier.pending -= update.arrivals;
        barrier.count -= if update.drops { update.arrivals.min(barrier.count) } else { 0 };
        for (gathered, more) in barrier.gathered.iter_mut().zip([update.released, update.finished]) {
            more.into_iter().for_each(|more| gathered.join(more));
        }
        if barrier.pending == 0 && barrier.bytes == 0 && (update.arrivals > 0 || update.bytes != 0) {
            (barrier.phase, barrier.pending) = (barrier.phase.wrapping_add(1), barrier.count);
            barrier.completed.clone_from(&barrier.gathered);
        }
        self.machine.changes += 1;
        Ok(before)
    }
}

impl Turn<'_, '_> {
    /// The mbarrier that these lanes point to. Its initialisation must happen before they use it.
    pub(super) fn follow_mbarrier(&mut self, pointer: Pointer, set: LaneSet) -> Flow<Address> {
        let at = self.follow_pointer(pointer, 8, 8, lanes::first(set))?;
        self.use_mbarrier(at, set);
        Ok(at)
    }

    /// The same for one that a signal will reach, which may be in any block of a mask.
    pub(super) fn reach_mbarrier(&mut self, at: Address, set: LaneSet) -> Flow {
        let spot = self.spot(lanes::first(set));
        self.world.mbarrier(at, spot)?;
        self.use_mbarrier(at, set);
        Ok(())
    }

    fn use_mbarrier(&mut self, at: Address, set: LaneSet) {
        let (access, mut conflicts) = (self.access(Via::Thread, false), Vec::new());
        for view in self.warp.views.of(if self.world.checks() { set } else { 0 }) {
            let entry = Entry {
                bytes: 0xff << (at.offset % LINE),
                access,
                lanes: view.lanes & set,
                each: 0,
                start: 0,
                is_twin: false,
            };
            self.world.region(at.area).shadow.glance(at.offset / LINE, entry, &view.known, &mut conflicts);
            // Pipelines end with arrivals that nobody waits for, so this is no visit to its block.
            self.world.report_all(at.area, &mut conflicts);
        }
    }

    /// The same place in each block of a mask, or without one, the place itself.
    pub(super) fn in_blocks(&mut self, at: Address, blocks: Option<u64>) -> Flow<Vec<Address>> {
        let (Some(blocks), count) = (blocks, self.world.cluster.blocks.len()) else { return Ok(vec![at]) };
        if blocks >> count != 0 {
            let (here, message) =
                (self.here(), format!("the mask {blocks:#x} names a block that a cluster of {count} lacks"));
            return Err(self.world.machine.stop(
                Kind::OutOfBounds,
                message,
                "launch larger clusters, or mend the mask",
                &[(here, "uses it")],
            ));
        }
        Ok(lanes::each(blocks as u32).map(|rank| Address { area: Area::Shared(rank as u32), ..at }).collect())
    }

    pub(super) fn mbarrier_set(&mut self, pointer: Pointer, count: Option<In<32>>) -> Flow {
        let (at, counts) = (
            self.follow_pointers(Pointer { window: Window::Shared, ..pointer }, 8)?,
            count.map(|count| self.input(count)),
        );
        let first_slot = self.first_free_slot();
        for lane in lanes::each(self.lanes) {
            let (block, offset) = (self.block(), at.offsets[lane]);
            block.shared.write(offset, 8, if counts.is_some() { SEAL } else { 0 });
            let Some(count) = counts.map(|counts| counts[lane]) else { continue };
            if !(1..=MAX_COUNT).contains(&count) {
                return Err(self
                    .misuse(format!("an mbarrier cannot count {count} arrivals"), "give a count from 1 to 2^20 - 1"));
            }
            let slot = (first_slot + block.mbarriers.len()) as u16;
            let barrier = block.mbarriers.entry(offset).or_insert_with(|| Mbarrier { slot, ..Mbarrier::default() });
            *barrier = Mbarrier {
                count: count as u32,
                pending: count as u32,
                slot: barrier.slot,
                landings: barrier.landings,
                ..Mbarrier::default()
            };
        }
        if self.world.checks() {
            // Some compilers let every thread initialise it alike.
            self.watch(&at, 8, Access { scope: None, ..self.access(Via::Thread, true) }, 0);
        }
        Ok(())
    }

    pub(super) fn mbarrier_update(
        &mut self,
        pointer: Pointer,
        bytes: In<32>,
        arrivals: In<32>,
        drops: bool,
        order: Order,
        to: u32,
    ) -> Flow {
        let (addresses, bytes, arrivals) = (*self.value(pointer.address), self.input(bytes), self.input(arrivals));
        for (_, set) in lanes::groups(self.lanes, |lane| addresses[lane]) {
            let at = self.follow_mbarrier(pointer, set)?;
            let known = if order.releases() { self.released(set) } else { self.fenced(set, Scope::Block) };
            let mut released = Some(&known);
            for lane in lanes::each(set) {
                let update = Update {
                    bytes: (bytes[lane] as i32).into(),
                    arrivals: arrivals[lane] as u32,
                    drops,
                    released: released.take(),
                    finished: None,
                };
                let spot = self.spot(lane);
                [self.output(to)[lane], self.output(to + 1)[lane]] =
                    self.world.update_mbarrier(at, &update, spot)?.map(u64::from);
            }
        }
        Ok(())
    }

    pub(super) fn mbarrier_test(&mut self, pointer: Pointer, parity: In<1>, order: Order, to: u32) -> Flow {
        let (addresses, parities) = (*self.value(pointer.address), self.input(parity));
        for ((_, parity), set) in lanes::groups(self.lanes, |lane| (addresses[lane], parities[lane] as u32)) {
            let (at, spot) = (self.follow_pointer(pointer, 8, 8, lanes::first(set))?, self.spot(lanes::first(set)));
            let barrier = self.world.mbarrier(at, spot)?;
            let completed = (barrier.phase & 1 != parity).then(|| barrier.completed.clone());
            lanes::each(set).for_each(|lane| self.output(to)[lane] = completed.is_some().into());
            match completed {
                Some([released, finished]) => {
                    self.use_mbarrier(at, set);
                    self.acquire_as(order, set, &released, 0);
                    self.acquire(set, &finished);
                }
                None => self.poll(Wait::Mbarrier(at, parity)),
            }
        }
        Ok(())
    }
}
