//! The work on tensor memory that a single thread starts: copies, shifts and products.

use super::{
    cells::{Cells, QUARTER},
    shared::Part,
};
use crate::{
    check::Via,
    lanes,
    run::{Turn, ranges::Accessor},
    state::Flow,
};
use nvvm_model::does::{Action, In, Pointer, Queue, Tile};

/// A shift moves so many columns.
const SHIFTED: usize = 8;

impl Turn<'_, '_> {
    /// Each lane starts work of its own.
    pub(super) fn issue(&mut self, action: &Action) -> Flow {
        let all = self.lanes;
        for lane in lanes::each(all) {
            self.lanes = 1 << lane;
            self.scratch().begin();
            let by = self.accessor(Via::Queue(Queue::TensorWork), self.lanes);
            if let Action::ShiftTensor { at, is_paired } = *action {
                for rank in self.ranks(is_paired)? {
                    let at = self.cells(rank, at);
                    self.shift(&by, at)?;
                }
            }
            self.copy_to_tensor(&by, action)?;
            self.multiply_in_tensor(&by, action)?;
        }
        self.lanes = all;
        Ok(())
    }

    pub(super) fn cells(&mut self, rank: u32, pointer: Pointer) -> Cells {
        Cells::new(rank, self.uniform(In::<32>(pointer.address)))
    }

    pub(super) fn shift(&mut self, by: &Accessor, at: Cells) -> Flow {
        if !at.lane.is_multiple_of(QUARTER) {
            return Err(self.world.misaligned(self.here(), "the lane", at.lane as u64, QUARTER));
        }
        self.scratch().trust(Tile::Moved);
        self.read_cells(by, at.plus(1, 0), SHIFTED, Tile::Moved, 0..QUARTER - 1)?;
        self.write_cells(by, at, SHIFTED, Tile::Moved, 0..QUARTER - 1)
    }

    fn copy_to_tensor(&mut self, by: &Accessor, action: &Action) -> Flow {
        let Action::CopyToTensor { to, descriptor, ref firsts, rows, bytes, bits, is_paired } = *action else {
            return Ok(());
        };
        let (descriptor, rows, bytes) = (self.uniform(descriptor), rows as usize, bytes as usize);
        if rows > QUARTER || bytes > 32 || ![4, 6, 8].contains(&bits) {
            return Err(self.unlike_any_gpu());
        }
        let matrix = self.matrix(descriptor, false, bits as usize)?;
        for rank in self.ranks(is_paired)? {
            for (quarter, first) in firsts.iter().map(|first| *first as usize).enumerate() {
                let at = self.cells(rank, to).plus(quarter * QUARTER, 0);
                self.scratch().trust(Tile::Moved);
                self.read_matrix(
                    by,
                    rank,
                    &matrix,
                    &Part { rows: first..first + rows, bytes, tile: Tile::Moved, first_row: 0 },
                )?;
                self.write_cells(by, at, bytes / 4, Tile::Moved, 0..rows)?;
            }
        }
        Ok(())
    }
}
