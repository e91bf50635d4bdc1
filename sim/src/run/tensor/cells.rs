//! Reads and writes the cells of tensor memory.

use crate::{
    check::Via,
    finding::Kind,
    lanes,
    run::{Turn, ranges::Accessor},
    state::{Area, Flow, line_masks},
};
use nvvm_model::does::{Pointer, Queue, Tile};
use std::ops::Range;

pub const LANES: usize = 128;
pub const COLUMNS: usize = 512;
/// The bytes from one lane to the next.
pub const PITCH: usize = 4 * COLUMNS;
/// The lanes that belong to one warp of four.
pub const QUARTER: usize = LANES / 4;

/// The corner of some cells, in the block of this rank.
#[derive(Clone, Copy)]
pub struct Cells {
    pub rank: u32,
    pub lane: usize,
    pub column: usize,
}

impl Cells {
    /// The top two bits of an address are for the program's own use.
    pub fn new(rank: u32, address: u64) -> Self {
        Self { rank, lane: address as usize >> 16 & 0x3fff, column: address as usize & 0xffff }
    }

    pub fn plus(self, lanes: usize, columns: usize) -> Self {
        Self { lane: self.lane + lanes, column: self.column + columns, ..self }
    }

    /// So many columns of the lane that lies so far down.
    pub fn bytes(self, down: usize, columns: usize) -> Range<usize> {
        let start = (self.lane + down) * PITCH + 4 * self.column;
        start..start + 4 * columns
    }

    pub fn lines(self, down: Range<usize>, columns: usize) -> impl Iterator<Item = (usize, u64)> {
        down.flat_map(move |down| line_masks(self.bytes(down, columns)))
    }
}

impl Turn<'_, '_> {
    /// Stops unless the cells lie in one allocation.
    pub(super) fn must_own(&mut self, at: Cells, lanes: usize, columns: usize) -> Flow {
        let allocations = &self.world.cluster.blocks[at.rank as usize].tensor.allocations;
        let nearest = allocations.iter().find(|(taken, _)| taken.contains(&at.column)).or(allocations.last());
        let asked = format!("the columns {} to {} of tensor memory", at.column, (at.column + columns).wrapping_sub(1));
        let message = match nearest {
            _ if at.lane + lanes > LANES => {
                format!("tensor memory has {LANES} lanes, and no lane {}", at.lane + lanes - 1)
            }
            Some((taken, _)) if taken.start <= at.column && at.column + columns <= taken.end => return Ok(()),
            Some((taken, _)) => format!("{asked} lie outside the allocation of {} to {}", taken.start, taken.end - 1),
            None => format!("{asked} are not allocated"),
        };
        let spots = Vec::from_iter(
            [(self.here(), "uses them")].into_iter().chain(nearest.map(|(_, spot)| (*spot, "allocates"))),
        );
        Err(self.world.machine.stop(
            Kind::OutOfBounds,
            message,
            "allocate all the columns that are used, and free them last",
            &spots,
        ))
    }

    /// Each of a tile's rows gets so many columns of a lane.
    pub(super) fn read_cells(
        &mut self,
        by: &Accessor,
        at: Cells,
        columns: usize,
        tile: Tile,
        rows: Range<usize>,
    ) -> Flow {
        self.must_own(at, rows.len(), columns)?;
        let has_unwritten =
            self.world.touch_lines(by, false, Area::Tensor(at.rank), at.lines(0..rows.len(), columns), false);
        self.copy_cells(at, columns, tile, rows, has_unwritten);
        Ok(())
    }

    /// The same with no check for races, where a write follows.
    pub(super) fn copy_cells(
        &mut self,
        at: Cells,
        columns: usize,
        tile: Tile,
        rows: Range<usize>,
        may_be_unwritten: bool,
    ) {
        let (region, scratch) =
            (&self.world.cluster.blocks[at.rank as usize].tensor_memory, &mut self.world.machine.scratch);
        for (down, row) in rows.enumerate() {
            let bytes = at.bytes(down, columns);
            scratch.tiles[tile].row_mut(row)[..bytes.len()].copy_from_slice(&region.bytes[bytes.clone()]);
            if may_be_unwritten && line_masks(bytes.clone()).any(|(line, own)| region.unwritten_in(line) & own != 0) {
                let marks = scratch.doubt(tile, Some(self.path.site)).row_mut(row);
                marks
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(mark, offset)| *mark = region.unwritten(offset, 1) as u8 * u8::MAX);
            }
        }
    }

    /// The opposite of `read_cells`.
    pub(super) fn write_cells(
        &mut self,
        by: &Accessor,
        at: Cells,
        columns: usize,
        tile: Tile,
        rows: Range<usize>,
    ) -> Flow {
        self.must_own(at, rows.len(), columns)?;
        let (region, scratch) =
            (&mut self.world.cluster.blocks[at.rank as usize].tensor_memory, &self.world.machine.scratch);
        // A product that leaves its sums as they were is still one that must be ordered.
        let mut changed = tile == Tile::Sums;
        for (down, row) in rows.clone().enumerate() {
            let (old, new) = (&mut region.bytes[at.bytes(down, columns)], &scratch.tiles[tile].row(row)[..4 * columns]);
            changed = changed || old != new;
            old.copy_from_slice(new);
        }
        self.world.touch_lines(by, true, Area::Tensor(at.rank), at.lines(0..rows.len(), columns), changed);
        let (region, scratch) =
            (&mut self.world.cluster.blocks[at.rank as usize].tensor_memory, &self.world.machine.scratch);
        for (down, row) in rows.enumerate().filter(|_| scratch.origin(tile).is_some()) {
            let marked = at.bytes(down, columns).zip(scratch.unknown[tile].row(row)).filter(|(_, mark)| **mark != 0);
            marked.for_each(|(offset, _)| region.mark_unwritten(offset..offset + 1));
        }
        Ok(())
    }

    /// A warp's own load or store. `size` has the tile's first row, and how many lanes and columns.
    pub(super) fn transfer(&mut self, pointer: Pointer, size: [u32; 3], is_store: bool) -> Flow {
        let [first, lanes, columns] = size.map(|count| count as usize);
        if lanes == 0 || first + lanes > QUARTER || columns > COLUMNS {
            return Err(self.unlike_any_gpu());
        }
        let at = Cells::new(self.warp.rank, self.agreed(pointer.address, "addresses")?);
        let own = self.warp.index as usize % 4 * QUARTER;
        if at.lane < own || at.lane + lanes > own + QUARTER {
            let (first, last) = (at.lane, at.lane + lanes - 1);
            let message = format!(
                "a warp uses the lanes {first} to {last} of tensor memory, and has only {own} to {}",
                own + QUARTER - 1
            );
            let (here, help) = (self.spot(lanes::first(self.lanes)), "add `(warp % 4 * 32) << 16` to the address");
            self.world.machine.find_once(Kind::OutOfBounds, message, help, &[(here, "uses them")]);
        }
        // A GPU gives the warp its own quarter, whichever it names.
        let at = Cells { lane: own + at.lane % QUARTER, ..at };
        let by = self.accessor(Via::Queue(if is_store { Queue::TensorStores } else { Queue::TensorLoads }), self.lanes);
        let access = if is_store { Self::write_cells } else { Self::read_cells };
        access(self, &by, at, columns, Tile::Moved, first..first + lanes)
    }
}
