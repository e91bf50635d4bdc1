//! Hands out columns of tensor memory, and takes them back.

use super::cells::{COLUMNS, Cells, LANES, PITCH};
use crate::{
    check::Via,
    finding::Kind,
    lanes,
    run::{Turn, ranges::Parcel},
    state::{Area, Flow, Wait},
};
use nvvm_model::does::{In, Pointer};
use std::ops::Range;

impl Turn<'_, '_> {
    /// The ranks of the blocks that an instruction works on.
    pub(super) fn ranks(&mut self, is_paired: bool) -> Flow<Range<u32>> {
        let rank = self.warp.rank;
        if is_paired && (rank | 1) as usize >= self.world.cluster.blocks.len() {
            return Err(
                self.misuse("the block has no peer to pair with", "launch clusters of an even number of blocks")
            );
        }
        Ok(if is_paired { rank & !1..(rank | 1) + 1 } else { rank..rank + 1 })
    }

    pub(super) fn allocate_tensor(
        &mut self,
        to: Pointer,
        columns: In<32>,
        is_paired: bool,
        is_exclusive: bool,
    ) -> Flow {
        self.ranks(is_paired)?;
        let (count, here, set) = (self.agreed(columns.0, "numbers of columns")? as usize, self.here(), self.lanes);
        if !(32..=COLUMNS).contains(&count) || count % 32 != 0 || !(is_exclusive || count.is_power_of_two()) {
            return Err(
                self.misuse(format!("{count} columns cannot be allocated"), "ask for a power of two from 32 to 512")
            );
        } else if let Some(promise) = self.block().tensor.last_allocation {
            let (message, spots) = (
                "a block allocates after it has given up the right to",
                [(here, "allocates"), (promise, "gave it up")],
            );
            return Err(self.world.machine.stop(Kind::BarrierMisuse, message, "allocate first", &spots));
        }
        let block = self.block();
        let is_free = |start: &usize| {
            block.tensor.allocations.iter().all(|(taken, _)| taken.end <= *start || start + count <= taken.start)
        };
        let Some(start) = (0..=COLUMNS - count).step_by(32).find(is_free) else {
            self.block_lanes(set, Wait::Other("free columns of tensor memory"));
            return Ok(());
        };
        block.tensor.allocations.push((start..start + count, here));
        let freed = block.tensor.freed.clone();
        if block.tensor_memory.bytes.is_empty() {
            let most_reads = block.shared.shadow.most_reads;
            self.block().tensor_memory = self.world.machine.region(vec![0; LANES * PITCH], true, most_reads);
        }
        self.acquire(set, &freed);
        if self.world.checks() {
            let cells = Cells { rank: self.warp.rank, lane: 0, column: start };
            (0..LANES).for_each(|lane| self.block().tensor_memory.mark_unwritten(cells.bytes(lane, count)));
        }
        let (at, by) = (self.follow_pointer(to, 4, 4, lanes::first(set))?, self.accessor(Via::Thread, set));
        let address = Parcel { bytes: (start as u32).to_le_bytes().into(), unwritten: Vec::new() };
        self.world.write_range(&by, at, &address, 0..4, None);
        Ok(())
    }

    pub(super) fn free_tensor(&mut self, at: Pointer, columns: In<32>) -> Flow {
        let (start, count) =
            (self.agreed(at.address, "addresses")? as usize, self.agreed(columns.0, "numbers of columns")? as usize);
        let allocations = &mut self.block().tensor.allocations;
        let Some(index) = allocations.iter().position(|(taken, _)| *taken == (start..start + count)) else {
            let (here, message) =
                (self.here(), format!("no allocation has {count} columns from the address {start:#x} on"));
            let help = "free each allocation once, with the address and the size that it has";
            return Err(self.world.machine.stop(Kind::OutOfBounds, message, help, &[(here, "frees them")]));
        };
        allocations.remove(index);
        // Whoever gets the columns next may write them at once.
        let (by, cells) =
            (self.accessor(Via::Thread, self.lanes), Cells { rank: self.warp.rank, lane: 0, column: start });
        self.world.touch_lines(&by, true, Area::Tensor(cells.rank), cells.lines(0..LANES, count), true);
        let all = self.released(self.lanes);
        self.block().tensor.freed.join(&all);
        self.world.cluster.events += 1;
        self.world.machine.changes += 1;
        Ok(())
    }

    /// The last warp of the block is leaving.
    pub(in crate::run) fn leave_tensor_cores(&mut self) -> Flow {
        let here = self.here();
        for (columns, spot) in std::mem::take(&mut self.block().tensor.allocations) {
            let message = format!("a block exits, and has not freed {} columns of tensor memory", columns.len());
            let spots = [(spot, "allocates them"), (here, "is the last of its block to exit")];
            self.world.machine.find_once(Kind::BarrierMisuse, message, "free them with `tcgen05.dealloc`", &spots);
        }
        Ok(())
    }
}
