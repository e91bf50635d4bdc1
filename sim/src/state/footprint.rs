//! The bytes of one buffer that some blocks have read and written.

use crate::check::LINE;

/// For each line, a mask of the bytes that were read, and one of those that were written.
pub struct Footprint(Vec<[u64; 2]>);

impl Footprint {
    pub fn new(bytes: usize) -> Self {
        Self(vec![[0; 2]; bytes.div_ceil(LINE)])
    }

    #[inline(always)]
    pub fn mark(&mut self, line: usize, bytes: u64, is_write: bool) {
        self.0[line][usize::from(is_write)] |= bytes;
    }

    /// Adds that of other blocks. Gives whether neither has written a byte that the other has touched.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut shared = 0;
        for ([read, written], [other_read, other_written]) in self.0.iter_mut().zip(&other.0) {
            shared |= *written & (other_read | other_written) | *read & other_written;
            (*read, *written) = (*read | other_read, *written | other_written);
        }
        shared == 0
    }

    /// Copies the bytes that were written.
    pub fn copy_written(&self, from: &[u8], to: &mut [u8]) {
        for ((from, to), [_, written]) in from.chunks(LINE).zip(to.chunks_mut(LINE)).zip(&self.0) {
            match *written {
                0 => {}
                u64::MAX => to.copy_from_slice(from),
                _ => (0..from.len()).filter(|byte| written >> byte & 1 != 0).for_each(|byte| to[byte] = from[byte]),
            }
        }
    }
}
