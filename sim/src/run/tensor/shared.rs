//! Reads a matrix from shared memory, as its descriptor lays it out.

use crate::{
    check::LINE,
    decode::{RANK_SHIFT, SHARED_START},
    product::Grid,
    run::{Turn, ranges::Accessor},
    state::{Area, Flow},
};
use nvvm_model::does::{Tile, Window, mask};
use std::ops::Range;

/// Matrices are laid out in pieces of so many bytes.
const CHUNK: usize = 16;

#[derive(Clone, Copy)]
pub struct Matrix {
    start: usize,
    leading: usize,
    stride: usize,
    /// The bytes of a row of the swizzle's pattern. One chunk means no swizzle.
    span: usize,
    /// Whether the swizzle moves chunks in pairs.
    moves_pairs: bool,
    /// At which row of 128 bytes the pattern starts.
    base: usize,
    /// Whether `leading` is where a row goes on after a boundary of 128 bytes.
    is_absolute: bool,
    /// Whether a chunk runs across rows, rather than along K.
    pub is_transposed: bool,
    /// Of an element. One of 4 or 6 bits is widened to a byte.
    pub bits: usize,
}

/// Which part of a matrix, and where it goes.
pub struct Part {
    pub rows: Range<usize>,
    /// Of each row.
    pub bytes: usize,
    pub tile: Tile,
    pub first_row: usize,
}

impl Matrix {
    /// `None` if the swizzle's code is not one.
    pub fn new(descriptor: u64, is_transposed: bool, bits: usize) -> Option<Self> {
        let field = |low: u32, bits: u32| (descriptor >> low & mask(bits)) as usize;
        let [start, leading, stride] = [0, 16, 32].map(|low| CHUNK * field(low, 14));
        let span = *[CHUNK, 128, 128, 0, 64, 0, 32].get(field(61, 3)).filter(|span| **span > 0)?;
        let (moves_pairs, base, is_absolute) = (field(61, 3) == 1, field(49, 3), field(52, 1) == 1);
        Some(Self { start, leading, stride, span, moves_pairs, base, is_absolute, is_transposed, bits })
    }

    /// The address of a chunk. `line` counts the lines of chunks, and `byte` counts along one.
    #[inline(always)]
    fn address(&self, line: usize, byte: usize) -> usize {
        let lines = if self.moves_pairs && self.is_transposed { 2 } else { 3 };
        let (down, along) = if self.is_transposed && self.span == CHUNK {
            (self.leading, self.stride)
        } else {
            (self.stride, self.leading)
        };
        let within = match (self.start % 128 + byte).checked_sub(128) {
            Some(beyond) if self.is_absolute => self.leading + beyond,
            _ => self.start + (byte >> self.span.trailing_zeros()) * along + (byte & (self.span - 1)),
        };
        let address = within + (line & ((1 << lines) - 1)) * self.span + (line >> lines) * down;
        let phase = (address / 128).wrapping_sub(self.base);
        (address ^ if self.moves_pairs { phase % 4 * 2 * CHUNK } else { phase.wrapping_mul(CHUNK) & (self.span - 1) })
            % (1 << 18)
    }

    /// The lines of chunks that a part has, and the bytes of each.
    fn extent(&self, part: &Part) -> [Range<usize>; 2] {
        let size = self.bits.div_ceil(8);
        if self.is_transposed {
            [0..part.bytes / size, part.rows.start * size..part.rows.end * size]
        } else {
            [part.rows.clone(), 0..part.bytes]
        }
    }

    #[inline(always)]
    fn put(&self, grid: &mut Grid, part: &Part, line: usize, byte: usize, mut chunk: [u8; CHUNK]) {
        if self.bits < 8 {
            let (packed, low) = (u128::from_le_bytes(chunk), if self.bits == 4 { 2 } else { 0 });
            chunk =
                std::array::from_fn(|at| ((packed >> (at * self.bits)) as u8 & mask(self.bits as u32) as u8) << low);
        }
        fn down<const BYTES: usize>(grid: &mut Grid, first: usize, column: usize, chunk: [u8; CHUNK]) {
            chunk.as_chunks::<BYTES>().0.iter().zip(first..).for_each(|(element, row)| grid.set(row, column, *element));
        }
        let row = |own: usize| own - part.rows.start + part.first_row;
        match (self.is_transposed, self.bits) {
            (false, _) => grid.set(row(line), byte / CHUNK, chunk),
            (true, 32) => down::<4>(grid, row(byte / 4), line, chunk),
            (true, 16) => down::<2>(grid, row(byte / 2), line, chunk),
            (true, _) => down::<1>(grid, row(byte), line, chunk),
        }
    }
}

impl Turn<'_, '_> {
    pub(super) fn matrix(&mut self, descriptor: u64, is_transposed: bool, bits: usize) -> Flow<Matrix> {
        Matrix::new(descriptor, is_transposed, bits).ok_or_else(|| {
            self.misuse(
                format!("the descriptor {descriptor:#x} names no swizzle"),
                "its top three bits are 0, 1, 2, 4 or 6",
            )
        })
    }

    /// Reads from the shared memory of the block of this rank.
    pub(super) fn read_matrix(&mut self, by: &Accessor, rank: u32, matrix: &Matrix, part: &Part) -> Flow {
        let [lines, bytes] = matrix.extent(part);
        let chunks = lines.flat_map(|line| bytes.clone().step_by(CHUNK).map(move |byte| (line, byte)));
        let (region, scratch) = (&self.world.cluster.blocks[rank as usize].shared, &mut self.world.machine.scratch);
        let (grid, mut touched) = (&mut scratch.tiles[part.tile], Vec::<(usize, u64)>::with_capacity(256));
        chunks
            .clone()
            .try_for_each(|(line, byte)| {
                let address = matrix.address(line, byte);
                let chunk = region
                    .bytes
                    .get(address..)
                    .and_then(<[u8]>::first_chunk)
                    .filter(|_| address >= SHARED_START as usize);
                matrix.put(grid, part, line, byte, *chunk.ok_or(address)?);
                let own = mask(CHUNK as u32) << (address % LINE);
                match touched.last_mut() {
                    Some((line, bytes)) if *line == address / LINE => *bytes |= own,
                    _ => touched.push((address / LINE, own)),
                }
                Ok(())
            })
            .or_else(|address: usize| {
                let (address, lane) =
                    (address as u64 | u64::from(rank) << RANK_SHIFT, by.lanes.trailing_zeros() as usize);
                self.locate(Window::Cluster, address, CHUNK, CHUNK, lane).map(|_| ())
            })?;
        if self.world.touch_lines(by, false, Area::Shared(rank), touched, false) {
            let region = &self.world.cluster.blocks[rank as usize].shared;
            let grid = self.world.machine.scratch.doubt(part.tile, Some(self.path.site));
            for (line, byte) in chunks {
                let unwritten = region.unwritten(matrix.address(line, byte), CHUNK);
                matrix.put(grid, part, line, byte, std::array::from_fn(|at| (unwritten >> at & 1) as u8 * u8::MAX));
            }
        }
        Ok(())
    }
}
