//! The arithmetic of a matrix product. It knows nothing of threads or of memory.

mod adder;
mod grid;
mod loops;
mod operand;
mod rows;
mod sums;

pub use grid::Grid;

use multiversion::multiversion;
use nvvm_model::does::{Format, Manner, Rounding, Tile, Type, Words};
use operand::{Eight, Operand, Term};
use std::ops::{Index, IndexMut, Range};

/// One grid for each tile.
#[derive(Clone, Default)]
pub struct Tiles(Vec<Grid>);

/// A set of manners.
#[derive(Clone, Copy)]
pub struct Manners(u32);

/// Says what to make of the tiles.
#[derive(Clone)]
pub struct Product {
    /// The `90` of `sm_90a`.
    pub sm: u32,
    pub m: usize,
    /// Which of B's columns.
    pub columns: Range<usize>,
    /// How many elements a row of A stores.
    pub k: usize,
    /// The bits that each takes.
    pub width: u32,
    pub a: Type,
    pub b: Type,
    pub c: Type,
    pub d: Type,
    pub manner: Manners,
    pub rounding: Rounding,
    /// The format of the scale factors, and how many each row has.
    pub scales: Option<(Format, usize)>,
    /// The sums so far are divided by 2 to this power.
    pub halvings: u32,
    /// Whether the sums lie in tensor memory's cells, where even an `f16` takes a word.
    pub is_in_cells: bool,
}

/// Space to work in.
#[derive(Default)]
pub struct Multiplier {
    left: Operand,
    right: Operand,
    /// A's elements, row by row.
    terms: Vec<Term>,
    sums: sums::Sums,
    /// For each 16 terms, the scale factor of A's row, and the mantissas and exponents of eight of B's.
    factors: (Vec<Term>, Vec<[Eight; 2]>),
}

impl Tiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn new() -> Self {
        // The long rows have an odd number of cache lines, so that a column spreads over the cache.
        let grid = |(_, tile): &(&str, Tile)| match tile {
            Tile::Left => Grid::new(32, 128),
            Tile::Right => Grid::new(288, 128),
            Tile::Sums => Grid::new(32, 1024 + 64),
            Tile::Moved => Grid::new(32, 2048 + 64),
            Tile::Kept | Tile::LeftScales | Tile::RightScales => Grid::new(256, 16),
        };
        Self(Tile::ALL.iter().map(grid).collect())
    }
}

impl Index<Tile> for Tiles {
    type Output = Grid;

    fn index(&self, tile: Tile) -> &Grid {
        &self.0[tile as usize]
    }
}

impl IndexMut<Tile> for Tiles {
    fn index_mut(&mut self, tile: Tile) -> &mut Grid {
        &mut self.0[tile as usize]
    }
}

impl Manners {
    pub fn with(self, manner: Manner) -> Self {
        Self(self.0 | 1 << manner as u32)
    }

    pub fn has(self, manner: Manner) -> bool {
        self.0 >> manner as u32 & 1 == 1
    }
}

impl FromIterator<Manner> for Manners {
    fn from_iter<I: IntoIterator<Item = Manner>>(all: I) -> Self {
        all.into_iter().fold(Self(0), Self::with)
    }
}

impl Product {
    pub fn is(&self, manner: Manner) -> bool {
        self.manner.has(manner)
    }

    /// How many elements a column of B has.
    pub fn depth(&self) -> usize {
        self.k << usize::from(self.is(Manner::Sparse))
    }

    /// The bytes that one sum of this type takes in its tile.
    pub fn sum_bytes(&self, ty: Type) -> usize {
        if self.is_in_cells { 4 } else { ty.bits() as usize / 8 }
    }

    /// Whether a tensor core can do it. The rest of this module counts on that.
    pub fn is_possible(&self) -> bool {
        use Format::*;
        let (n, bits) = (self.columns.len(), self.k * self.width as usize);
        let fits = |input: Type, sums: Type| match (input.format(), sums.format()) {
            (Some(F64), Some(F64)) => self.width == 64,
            (Some(F16 | Bf16 | Tf32), Some(F16 | F32)) => self.width == input.bits(),
            (Some(E2m1), Some(F32)) if self.width == 4 => self.scales.is_some() && self.k.is_multiple_of(16),
            (Some(E5m2 | E4m3 | E3m2 | E2m3 | E2m1), Some(F16 | F32)) => self.width == 8,
            (None, None) => sums.bits() == 32 && self.width == input.bits() && [1, 4, 8].contains(&self.width),
            _ => false,
        };
        let are_scales = |(format, count)| [Ue8m0, Ue4m3, Ue5m3].contains(&format) && (1..=6).contains(&count);
        let is_whole = |count: usize, most: usize| count.is_multiple_of(8) && (8..=most).contains(&count);
        (fits(self.a, self.c) && fits(self.b, self.d) && fits(self.a, self.d) && self.scales.is_none_or(are_scales))
            && (is_whole(self.m, 32) && is_whole(n, 256) && bits.is_multiple_of(64))
            && (64..=if self.width == 64 { 1024 } else { 384 }).contains(&bits)
            && !([1, 64].contains(&self.width) && self.is(Manner::Sparse))
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
pub fn multiply(multiplier: &mut Multiplier, product: &Product, tiles: &mut Tiles) {
    match product.d.format() {
        Some(Format::F64) => rows::multiply_doubles(product, tiles),
        Some(format) => multiplier.multiply_floats(product, format, tiles),
        None => multiplier.multiply_integers(product, tiles),
    }
}
