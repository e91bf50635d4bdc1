//! Rows of bytes.

use nvvm_model::does::{LANES, Lanes};

/// Its size is a power of two, and any place outside wraps around into it.
#[derive(Clone, Default)]
pub struct Grid {
    /// The bytes from one row to the next.
    pitch: usize,
    bytes: Vec<u8>,
}

impl Grid {
    pub fn new(rows: usize, pitch: usize) -> Self {
        Self { pitch, bytes: vec![0; (rows * pitch).next_power_of_two()] }
    }

    #[inline(always)]
    fn index<const BYTES: usize>(&self, row: usize, column: usize) -> usize {
        row.wrapping_mul(self.pitch / BYTES).wrapping_add(column) & (self.bytes.len() / BYTES).wrapping_sub(1)
    }

    /// For each lane, a place in `cells`.
    #[inline(always)]
    pub fn indices<const BYTES: usize>(&self, rows: &Lanes, columns: &Lanes) -> [u32; LANES] {
        let (pitch, last) = ((self.pitch / BYTES) as u32, (self.bytes.len() / BYTES) as u32 - 1);
        let mut indices = [0; LANES];
        for lane in 0..LANES {
            indices[lane] = (rows[lane] as u32).wrapping_mul(pitch).wrapping_add(columns[lane] as u32) & last;
        }
        indices
    }

    pub fn cells<const BYTES: usize>(&self) -> &[[u8; BYTES]] {
        self.bytes.as_chunks().0
    }

    pub fn cells_mut<const BYTES: usize>(&mut self) -> &mut [[u8; BYTES]] {
        self.bytes.as_chunks_mut().0
    }

    /// A column is as wide as the value.
    #[inline(always)]
    pub fn get<const BYTES: usize>(&self, row: usize, column: usize) -> [u8; BYTES] {
        self.cells()[self.index::<BYTES>(row, column)]
    }

    #[inline(always)]
    pub fn set<const BYTES: usize>(&mut self, row: usize, column: usize, value: [u8; BYTES]) {
        let index = self.index::<BYTES>(row, column);
        self.cells_mut()[index] = value;
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.pitch..][..self.pitch]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.bytes[row * self.pitch..][..self.pitch]
    }

    pub fn clear(&mut self) {
        self.bytes.fill(0);
    }
}
