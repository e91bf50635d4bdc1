//! Random numbers and hashes that are the same on every machine and Rust release, so that a seed
//! always names the same programs.

/// A hash of two numbers, in order.
pub fn mix(first: u64, second: u64) -> u64 {
    let mut bits = (first.rotate_left(23) ^ second).wrapping_add(first).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub fn hash(bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(0, |hash, chunk| mix(hash, chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte))))
}

pub struct Random {
    seed: u64,
    drawn: u64,
}

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { seed: mix(mix(0, seed), stream), drawn: 0 }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.drawn += 1;
        (mix(self.seed, self.drawn) % limit.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn among<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.below(N)]
    }
}
