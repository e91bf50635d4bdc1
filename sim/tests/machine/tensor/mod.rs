//! The tensor cores. Products of small whole numbers are exact, so they test layouts; `sums` tests the rounding.

mod blackwell;
mod hopper;
mod sums;
mod warp;

use crate::support::{Case, kernel};
use nvvm_model::does::Format;

/// The byte of `tile` at which B starts. A starts at 0.
const B_START: usize = 2048;
/// The word of the buffer at which results start. Those before it are copied to `tile`.
const RESULTS: usize = 1024;

fn a(row: usize, k: usize) -> f64 {
    ((row * 7 + k * 3 + row * k / 5) % 7) as f64 - 3.0
}

fn b(column: usize, k: usize) -> f64 {
    ((column * 5 + k * 2 + column * k / 3) % 9) as f64 - 4.0
}

fn dot(row: usize, column: usize, depth: usize) -> f32 {
    (0..depth).fold(0.0, |sum, k| sum + a(row, k) * b(column, k)) as f32
}

/// A kernel that starts with `tile` filled from the buffer. `start` is the tile's address, `base` its descriptor,
/// and `result` the address of the thread's eight words of results.
fn filled(target: &str, threads: u32, body: &str) -> Case {
    let fill = format!(
        ".reg .b32 start, r<8>, d<8>;  .reg .b64 base, left, right, result;
        mov.u32 start, tile;  shr.u32 x, start, 4;  and.b32 x, x, 0x3fff;  cvt.u64.u32 base, x;  shl.b32 x, id, 2;
        fill: mad.wide.u32 at, x, 1, out;  ld.u32 y, [at];  add.u32 z, start, x;  st.shared.u32 [z], y;
        add.u32 x, x, {};  setp.lt.u32 p, x, 4096;  @p bra fill;
        fence.proxy.async;  bar.sync 0;
        mad.lo.u32 x, block, {threads}, id;  mad.wide.u32 result, x, 32, out;  add.u64 result, result, {};\n",
        4 * threads,
        4 * RESULTS,
    );
    kernel(threads, &(fill + body)).replacing("sm_100a", target)
}

const STORE_RESULTS: &str = "st.v4.b32 [result], {d0, d1, d2, d3};  st.v4.b32 [result+16], {d4, d5, d6, d7};";

impl Case {
    /// Puts a matrix in the buffer. `place` gives an element's byte.
    fn with_matrix(
        mut self,
        [rows, depth]: [usize; 2],
        format: Format,
        value: impl Fn(usize, usize) -> f64,
        place: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let size = format.bits() as usize / 8;
        for (row, k) in (0..rows).flat_map(|row| (0..depth).map(move |k| (row, k))) {
            let bytes = format.nearest(value(row, k)).to_le_bytes();
            self.launch.buffers[0].bytes[place(row, k)..][..size].copy_from_slice(&bytes[..size]);
        }
        self
    }

    #[track_caller]
    fn gives_results(&self, count: usize, result: impl Fn(usize) -> f32) {
        let inputs = self.launch.buffers[0].bytes.as_chunks().0[..RESULTS].iter().copied().map(u32::from_le_bytes);
        self.gives(&Vec::from_iter(inputs.chain((0..count).map(|index| result(index).to_bits()))));
    }
}

/// The byte of an `f16` in rows of 32 bytes, with their swizzle.
fn swizzled(row: usize, k: usize) -> usize {
    (32 * row + 2 * k) ^ (row / 4 % 2 * 16)
}

/// The descriptor of that layout, less its start.
const SWIZZLED: u64 = 3 << 62 | (256 / 16) << 32;

/// The row and the column of a sum, where each thread has eight in the usual layout.
fn place_of_sum(index: usize) -> (usize, usize) {
    let (warp, lane, own) = (index / 256, index / 8 % 32, index % 8);
    (16 * warp + lane / 4 + own / 2 % 2 * 8, lane % 4 * 2 + own % 2 + own / 4 * 8)
}
