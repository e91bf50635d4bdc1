//! Moves values between the lanes' registers and the tiles.

use crate::{
    lanes::{self, LaneSet},
    product::Grid,
    run::Turn,
    state::Flow,
};
use nvvm_model::does::{Data, In, LANES, Lanes, Tile, Type};

/// A list of rows and one of columns.
type Places<'a> = [&'a [In<32>]; 2];

#[inline(always)]
fn scatter<const BYTES: usize>(grid: &mut Grid, set: LaneSet, [rows, columns]: [&Lanes; 2], values: &Lanes) {
    let indices = grid.indices::<BYTES>(rows, columns);
    let cells = grid.cells_mut::<BYTES>();
    let put = |lane: usize| cells[indices[lane] as usize].copy_from_slice(&values[lane].to_le_bytes()[..BYTES]);
    if set == LaneSet::MAX { (0..LANES).for_each(put) } else { lanes::each(set).for_each(put) }
}

#[inline(always)]
fn gather<const BYTES: usize>(grid: &Grid, [rows, columns]: [&Lanes; 2]) -> Lanes {
    let (indices, cells) = (grid.indices::<BYTES>(rows, columns), grid.cells::<BYTES>());
    let mut values = [0; LANES];
    for (value, index) in values.iter_mut().zip(indices) {
        let mut word = [0; 8];
        word[..BYTES].copy_from_slice(&cells[index as usize]);
        *value = u64::from_le_bytes(word);
    }
    values
}

impl Turn<'_, '_> {
    /// Picks the function for a type of 1, 2, 4 or 8 bytes. Stops if a lane is missing, and with it a part of the tile.
    fn by_size<F: Copy>(&mut self, ty: Type, places: Places, functions: [F; 4]) -> Flow<F> {
        if self.warp.live != LaneSet::MAX {
            let message = format!("the whole warp must run this, and the lanes {:#010x} are gone", !self.warp.live);
            return Err(self.misuse(message, "launch whole warps, and let no thread return before it"));
        }
        let size = [8, 16, 32, 64].iter().position(|bits| *bits == ty.bits());
        size.filter(|_| places.iter().all(|list| !list.is_empty()))
            .map(|size| functions[size])
            .ok_or_else(|| self.unlike_any_gpu())
    }

    #[inline(always)]
    fn place_of(&self, [rows, columns]: Places, index: usize) -> [&Lanes; 2] {
        let item = |list: &[In<32>]| list.get(index).copied().unwrap_or_else(|| list[index % list.len()]).0;
        [self.value(item(rows)), self.value(item(columns))]
    }

    pub(super) fn place_in_tile(&mut self, tile: Tile, data: &Data, places: Places) -> Flow {
        let scatter = self.by_size(data.ty, places, [scatter::<1>, scatter::<2>, scatter::<4>, scatter::<8>])?;
        let mut grid = std::mem::take(&mut self.scratch().tiles[tile]);
        for (index, slot) in data.slots.iter().enumerate() {
            scatter(&mut grid, self.lanes, self.place_of(places, index), self.value(*slot));
        }
        self.scratch().tiles[tile] = grid;
        // Products in the background keep their order, so one may go on from the sums of another.
        let may_be_pending = tile == Tile::Sums && self.scratch().is_in_background;
        for (index, slot) in data.slots.iter().enumerate() {
            let (status, set) = (self.status(*slot), self.lanes);
            if status.owner.is_some() && !may_be_pending {
                self.must_be_ready(*slot);
            }
            if status.unknown & set != 0 {
                let (bits, [rows, columns]) = (self.unknown(*slot), self.place_of(places, index).map(|list| *list));
                scatter(self.scratch().doubt(tile, status.origin), set, [&rows, &columns], &bits);
            }
        }
        Ok(())
    }

    pub(super) fn take_from_tile(&mut self, tile: Tile, ty: Type, places: Places, to: u32) -> Flow {
        let gather = self.by_size(ty, places, [gather::<1>, gather::<2>, gather::<4>, gather::<8>])?;
        for (index, to) in (0..places[0].len().max(places[1].len())).zip(to..) {
            *self.output(to) = gather(&self.world.machine.scratch.tiles[tile], self.place_of(places, index));
            if let Some(origin) = self.scratch().origin(tile) {
                let bits = gather(&self.world.machine.scratch.unknown[tile], self.place_of(places, index));
                self.set_unknown(to, &bits, origin);
            }
            if self.scratch().is_in_background {
                self.set_pending(to);
            }
        }
        Ok(())
    }
}
