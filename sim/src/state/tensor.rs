//! What the tensor cores remember.

use super::spot::Spot;
use crate::{
    check::Knowledge,
    product::{Grid, Multiplier, Product, Tiles, multiply},
};
use nvvm_model::does::{Lanes, Manner, Tile, Words};
use std::ops::Range;

/// A register that a product in the background has.
pub struct Loan {
    /// Its number, and its place in the file.
    pub register: (u32, usize),
    /// Of the product.
    pub time: u32,
    pub site: u32,
    /// What an input must keep.
    pub values: Option<Box<Lanes>>,
}

#[derive(Default)]
pub struct OfWarp {
    /// The last instruction that the warp ran as a whole.
    pub collective_site: Option<u32>,
    pub has_ever_fenced: bool,
    /// Whether a fence has followed the last commit.
    pub is_fenced: bool,
    pub loans: Vec<Loan>,
}

#[derive(Default)]
pub struct OfBlock {
    /// Columns of tensor memory.
    pub allocations: Vec<(Range<usize>, Spot)>,
    /// Where the block promised to allocate no more.
    pub last_allocation: Option<Spot>,
    /// What the warps knew that have freed columns.
    pub freed: Knowledge,
}

/// The tiles. They last for one instruction.
#[derive(Default)]
pub struct Scratch {
    pub tiles: Tiles,
    /// The bits of the tiles that hang on something that nothing wrote.
    pub unknown: Tiles,
    /// For each tile that has such bits, the site that read them, as in a register's status.
    origins: [Option<Option<u32>>; Tile::ALL.len()],
    /// Whether the instruction starts a product in the background.
    pub is_in_background: bool,
    multiplier: Multiplier,
}

impl Scratch {
    /// Makes the tiles, which a kernel without tensor cores never needs.
    #[inline]
    pub fn prepare(&mut self) {
        if self.tiles.is_empty() {
            (self.tiles, self.unknown) = (Tiles::new(), Tiles::new());
        }
    }

    pub fn begin(&mut self) {
        self.is_in_background = false;
        Tile::ALL.iter().for_each(|(_, tile)| self.trust(*tile));
    }

    /// Forgets a tile's unknown bits.
    pub fn trust(&mut self, tile: Tile) {
        if self.origins[tile as usize].take().is_some() {
            self.unknown[tile].clear();
        }
    }

    /// `None` if all of the tile is known.
    pub fn origin(&self, tile: Tile) -> Option<Option<u32>> {
        self.origins[tile as usize]
    }

    /// Gives the grid in which to mark unknown bits.
    pub fn doubt(&mut self, tile: Tile, origin: Option<u32>) -> &mut Grid {
        self.origins[tile as usize] = Some(self.origin(tile).flatten().or(origin));
        &mut self.unknown[tile]
    }

    /// Moves the bits of the tile `moved` into another, and their marks with them.
    pub fn arrange(&mut self, to: Tile, copy: impl Fn(&Grid, &mut Grid)) {
        let apply = |tiles: &mut Tiles| {
            let moved = std::mem::take(&mut tiles[Tile::Moved]);
            copy(&moved, &mut tiles[to]);
            tiles[Tile::Moved] = moved;
        };
        apply(&mut self.tiles);
        if let Some(origin) = self.origin(Tile::Moved) {
            self.doubt(to, origin);
            apply(&mut self.unknown);
            self.trust(Tile::Moved);
        }
    }

    pub fn multiply(&mut self, product: &Product) {
        multiply(&mut self.multiplier, product, &mut self.tiles);
        if let Some(origin) = self.origins.iter().flatten().max().copied() {
            self.doubt(Tile::Sums, origin);
            self.spread_unknown(product);
        }
    }

    /// A sum is unknown if its row of A, its column of B or its own earlier value is.
    fn spread_unknown(&mut self, product: &Product) {
        let unknown = &mut self.unknown;
        let any = |grid: &Grid, row, bytes: Range<usize>| bytes.into_iter().any(|byte| grid.get(row, byte) != [0]);
        let (width, factors) = (product.width as usize, product.scales.map_or(0, |(_, count)| count));
        let indices = if product.is(Manner::Sparse) { product.k * width / width.clamp(8, 16) / 4 } else { 0 };
        let columns = Vec::from_iter(product.columns.clone().enumerate().map(|(own, column)| {
            any(&unknown[Tile::Right], column, 0..product.depth() * width / 8)
                || any(&unknown[Tile::RightScales], own, 0..factors)
        }));
        let (before, after) = (product.sum_bytes(product.c), product.sum_bytes(product.d));
        for row in 0..product.m {
            let parts = [(Tile::Left, product.k * width / 8), (Tile::Kept, indices), (Tile::LeftScales, factors)];
            let whole = parts.into_iter().any(|(tile, bytes)| any(&unknown[tile], row, 0..bytes));
            let own =
                |at: usize| any(&unknown[Tile::Sums], row, at * before..at * before + product.c.bits() as usize / 8);
            let marks = Vec::from_iter(columns.iter().enumerate().map(|(at, column)| whole || *column || own(at)));
            for byte in 0..marks.len() * after {
                unknown[Tile::Sums].set(row, byte, [if marks[byte / after] { u8::MAX } else { 0 }]);
            }
        }
    }
}
