//! Brings the `f16` tiles of a matrix product into shared memory with TMA.
//!
//! A tile arrives in slabs of 8 columns. Eight rows of a slab are then 128 bytes in a row, which is
//! the tensor cores' unswizzled layout.

use nvvm_ops::{Proxy, SharedMemory, kernel::*};

/// The columns of A and of B.
pub const K: u32 = 64;
/// The columns that one instruction multiplies.
pub const K_STEP: u32 = 16;
/// From eight rows of a slab to the next eight.
pub const ROW_GROUP_BYTES: u32 = 128;
const SLAB_COLUMNS: u32 = 8;

pub struct Tile {
    memory: SharedMemory,
    rows: u32,
}

impl Tile {
    pub fn new(module: &GpuModule, name: &str, rows: u32) -> Result<Self> {
        Ok(Self { memory: module.shared_memory(name, rows * K * 2, 128)?, rows })
    }

    pub fn slab_bytes(&self) -> u32 {
        self.rows * SLAB_COLUMNS * 2
    }

    /// The slab that starts at `column`.
    pub fn slab<'c, 'a>(&self, b: &Cursor<'c, 'a>, column: u32) -> Result<Typed<'c, 'a, Ptr<Shared>>> {
        b.offset(b.address_of(&self.memory)?, column / SLAB_COLUMNS * self.slab_bytes())
    }
}

/// The leader loads each tile through its tensor map, and every thread waits for them.
pub fn load<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    is_leader: Typed<'c, 'a, I1>,
    barrier: &SharedMemory,
    tiles: [(&Tile, Typed<'c, 'a, Ptr<Generic>>); 2],
) -> Result<()> {
    let barrier = b.address_of(barrier)?;
    b.if_(is_leader, |b| {
        b.mbarrier_init(barrier, 1).build()?;
        b.fence_mbarrier_init().build()?;
        b.fence_proxy(Proxy::Async).build()
    })?;
    b.sync_threads().build()?;
    b.if_(is_leader, |b| {
        b.mbarrier_arrive_expect_tx(barrier, tiles.iter().map(|(tile, _)| tile.rows * K * 2).sum::<u32>()).build()?;
        for (tile, map) in tiles {
            for column in (0..K).step_by(SLAB_COLUMNS as usize) {
                b.tma_load(b.cast_space::<Cluster>(tile.slab(b, column)?)?, map, &[column, 0], barrier).build()?;
            }
        }
        Ok(())
    })?;
    b.mbarrier_wait(barrier, 0).build()
}
