//! Asynchronous copies of plain ranges, and how any copy lands on an mbarrier.

use super::{
    Turn,
    mbarrier::Update,
    ranges::{Accessor, Parcel},
};
use crate::{
    check::{Access, Agent, Via},
    lanes,
    state::{Address, Area, Flow, World},
};
use nvvm_model::does::{Action, Combine, Data, In, Pointer, Queue, Type};

/// Bulk copies move multiples of this, from and to multiples of it.
pub(super) const CHUNK: usize = 16;

impl Turn<'_, '_> {
    /// Later, `copy` runs and the mbarrier is told that so many bytes have come.
    pub(super) fn land_later(
        &mut self,
        lane: usize,
        barrier: Address,
        bytes: usize,
        copy: impl FnOnce(&mut World, &Accessor) + 'static,
    ) -> Flow {
        self.reach_mbarrier(barrier, 1 << lane)?;
        let (access, spot) = (self.access(Via::Landing, false), self.spot(lane));
        let (mut known, start) = (self.released(1 << lane), self.world.machine.report.steps);
        self.world.cluster.landings.push(Box::new(move |world| {
            world.machine.trace(spot, start, true, || format!("a copy of {bytes} bytes"));
            let state = world.mbarrier(barrier, spot)?;
            state.landings += 1;
            let (slot, time, rank) =
                (state.slot, state.landings, if let Area::Shared(rank) = barrier.area { rank } else { 0 });
            let agent = Agent { block: world.cluster.blocks[rank as usize].number, slot };
            copy(world, &Accessor { access: Access { agent, time, ..access }, lanes: 1 << lane, known: known.clone() });
            if world.checks() {
                known.ordered.raise(agent, u32::MAX, time);
            }
            world
                .update_mbarrier(
                    barrier,
                    &Update { bytes: -(bytes as i64), finished: Some(&known), ..Update::default() },
                    spot,
                )
                .map(drop)
        }));
        Ok(())
    }

    /// Each destination of a copy that may go to several blocks, with its mbarrier.
    pub(super) fn destinations(
        &mut self,
        to: Address,
        barrier: Address,
        blocks: Option<u64>,
    ) -> Flow<Vec<(Address, Address)>> {
        Ok(self.in_blocks(to, blocks)?.into_iter().zip(self.in_blocks(barrier, blocks)?).collect())
    }

    pub(super) fn copy_small(&mut self, to: Pointer, from: Pointer, bytes: u32, valid: In<32>) -> Flow {
        let (all, size, valid) = (self.lanes, bytes as usize, self.input(valid));
        let (target, access) = (self.follow_pointers(to, size)?, self.access(Via::Queue(Queue::Copies), false));
        // Lanes that copy all their bytes, or none, go together. Those with none may name any address.
        self.lanes = lanes::filter(all, |lane| valid[lane] >= bytes.into());
        let (whole, mut unwritten, mut changing) = (self.lanes, Vec::new(), 0);
        let source = (whole != 0).then(|| self.follow_pointers(from, size)).transpose()?;
        source.iter().for_each(|source| self.leave_prints(source, size, false));
        let has_unwritten =
            source.as_ref().is_some_and(|source| self.world.checks() && self.watch(source, size, access, 0));
        for lane in lanes::each(all) {
            let (length, mut chunk) = (size.min(valid[lane] as usize), [0; CHUNK]);
            let start = match &source {
                Some(source) if whole >> lane & 1 != 0 => Some(source.at(lane)),
                _ if length == 0 => None,
                _ => {
                    self.lanes = 1 << lane;
                    let start = self.follow_pointer(from, length, size, lane)?;
                    self.world.touch(&self.accessor(access.via, 1 << lane), false, start, length, false);
                    Some(start)
                }
            };
            if let Some(start) = start {
                let region = self.world.region(start.area);
                chunk[..length].copy_from_slice(&region.bytes[start.offset..][..length]);
                unwritten
                    .extend((has_unwritten || length < size).then(|| (lane, region.unwritten(start.offset, length))));
            }
            let old = &mut self.world.region(target.areas[lane]).bytes[target.offsets[lane]..][..size];
            changing |= u32::from(*old != chunk[..size]) << lane;
            old.copy_from_slice(&chunk[..size]);
        }
        self.lanes = all;
        self.world.machine.changes += 1;
        if self.world.checks() {
            self.watch(&target, size, Access { is_write: true, ..access }, changing);
        }
        for (lane, bytes) in unwritten {
            let (region, start) = (self.world.region(target.areas[lane]), target.offsets[lane]);
            lanes::each(bytes as u32).for_each(|byte| region.mark_unwritten(start + byte..start + byte + 1));
        }
        Ok(())
    }

    pub(super) fn copy_bulk(&mut self, action: &Action) -> Flow {
        let Action::CopyBulk { to, from, bytes, barrier, blocks, combine, ty, byte_mask } = *action else {
            return Ok(());
        };
        let (sizes, blocks, combine) = (self.input(bytes), blocks.map(|blocks| self.input(blocks)), combine.zip(ty));
        let byte_masks = byte_mask.map(|mask| self.input(mask));
        for lane in lanes::each(self.lanes) {
            let size = sizes[lane] as usize;
            if !size.is_multiple_of(CHUNK) {
                return Err(self.world.misaligned(self.spot(lane), "the size of a bulk copy", size as u64, CHUNK));
            } else if size == 0 {
                continue;
            }
            let (to, from) =
                (self.follow_pointer(to, size, CHUNK, lane)?, self.follow_pointer(from, size, CHUNK, lane)?);
            let Some(barrier) = barrier else {
                let [reader, writer] =
                    [Queue::BulkReads, Queue::BulkWrites].map(|queue| self.accessor(Via::Queue(queue), 1 << lane));
                let mut parcel = Parcel::zeros(size);
                self.world.read_range(&reader, from, &mut parcel, 0..size);
                match byte_masks.map(|masks| masks[lane]) {
                    None => self.world.write_range(&writer, to, &parcel, 0..size, combine),
                    Some(mask) => (0..size).filter(|at| mask >> (at % CHUNK) & 1 != 0).for_each(|at| {
                        self.world.write_range(&writer, to.plus(at), &parcel, at..at + 1, None);
                    }),
                }
                continue;
            };
            let barrier = self.follow_mbarrier(barrier, 1 << lane)?;
            for (to, barrier) in self.destinations(to, barrier, blocks.map(|blocks| blocks[lane]))? {
                self.land_later(lane, barrier, size, move |world, by| {
                    let mut parcel = Parcel::zeros(size);
                    world.read_range(by, from, &mut parcel, 0..size);
                    world.write_range(by, to, &parcel, 0..size, combine);
                })?;
            }
        }
        Ok(())
    }

    fn send(
        &mut self,
        lane: usize,
        (to, barrier): (Address, Address),
        bytes: Vec<u8>,
        combine: Option<(Combine, Type)>,
    ) -> Flow {
        let (size, parcel) = (bytes.len(), Parcel { bytes, unwritten: Vec::new() });
        self.land_later(lane, barrier, size, move |world, by| world.write_range(by, to, &parcel, 0..size, combine))
    }

    pub(super) fn store_remote(
        &mut self,
        to: Pointer,
        data: &Data,
        barrier: Pointer,
        combine: Option<Combine>,
    ) -> Flow {
        let each = data.ty.bits() as usize / 8;
        data.slots.iter().for_each(|slot| self.must_be_ready(*slot));
        for lane in lanes::each(self.lanes) {
            let bytes = Vec::from_iter(
                data.slots.iter().flat_map(|slot| self.value(*slot)[lane].to_le_bytes().into_iter().take(each)),
            );
            let places =
                (self.follow_pointer(to, bytes.len(), bytes.len(), lane)?, self.follow_mbarrier(barrier, 1 << lane)?);
            self.send(lane, places, bytes, combine.map(|combine| (combine, data.ty)))?;
        }
        Ok(())
    }

    /// The response has the first block's index, and then whether there is one.
    pub(super) fn cancel_cluster(&mut self, response: Pointer, barrier: Pointer, tells_all: bool) -> Flow {
        for lane in lanes::each(self.lanes) {
            let (response, barrier) =
                (self.follow_pointer(response, CHUNK, CHUNK, lane)?, self.follow_mbarrier(barrier, 1 << lane)?);
            let (machine, everyone) = (&mut *self.world.machine, (1 << self.world.cluster.blocks.len()) - 1);
            let is_cancelled = machine.next_cluster < machine.shape.clusters();
            let [x, y, z] = machine.shape.block_index(machine.next_cluster * machine.shape.blocks_in_cluster());
            machine.next_cluster += u32::from(is_cancelled);
            for places in self.destinations(response, barrier, tells_all.then_some(everyone))? {
                self.send(lane, places, [x, y, z, is_cancelled.into()].map(u32::to_le_bytes).concat(), None)?;
            }
        }
        Ok(())
    }

    pub(super) fn clear(&mut self, to: Pointer, bytes: In<64>) -> Flow {
        let sizes = self.input(bytes);
        for lane in lanes::each(self.lanes) {
            let (size, by) = (sizes[lane] as usize, self.accessor(Via::Thread, 1 << lane));
            let to = self.follow_pointer(to, size, 8, lane)?;
            self.world.write_range(&by, to, &Parcel::zeros(size), 0..size, None);
        }
        Ok(())
    }
}
