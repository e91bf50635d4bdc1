//! `C = A * transpose(B)` in `f16`, as a fast GEMM on Hopper is written.
//!
//! One thread streams tiles of A and B into a ring of shared memory with TMA. Two warpgroups multiply them with
//! wgmma, each for half of the rows. Each stage of the ring has two barriers, which say that it is full and that it
//! is free again. A block goes on from one tile of C to the next, so the next loads overlap the stores.

use super::ring::{Ring, RingMemory};
use nvvm_ops::{
    IntTest, MatrixDescriptor, RegisterAction, ShflKind, Swizzle,
    kernel::*,
    launch::{Declaration, In, Mapped, Out, f16},
    ops::{WgmmaMmaAsync, WgmmaWait},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_90a";
/// `([a, b], c, [m, n, k])`
pub type Params = ([Mapped<In<f16>>; 2], Out<f16>, [u32; 3]);

/// A tile of C, and the columns of A and of B in one stage.
const TILE_M: u32 = 128;
const TILE_N: u32 = 256;
const TILE_K: u32 = 64;
const STAGES: u32 = 4;
/// The rows of one warpgroup, and the columns that one instruction multiplies.
const GROUP_M: u32 = 64;
const STEP_K: u32 = 16;
/// Tiles go down bands of so many rows, so that the blocks that run together share A and B in the L2 cache.
const BAND: u32 = 16;

const ROW_BYTES: u32 = TILE_K * 2;
const A_BYTES: u32 = TILE_M * ROW_BYTES;
const STAGE_BYTES: u32 = A_BYTES + TILE_N * ROW_BYTES;
const MULTIPLYING_WARPS: u32 = TILE_M / 16;

type Int<'c, 'a> = Typed<'c, 'a, I32>;

/// Any number of blocks works, and one for each multiprocessor is fastest.
///
/// A is `m` by `k`, B is `n` by `k` and C is `m` by `n`, all row-major. `m`, `n` and `k` are positive multiples of 128,
/// 256 and 64. Each map has the 128-byte swizzle, and a box of 64 columns by a tile's rows.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let ring = RingMemory::new(module, STAGES, STAGE_BYTES)?;
    let kernel = module.kernel("hopper_gemm").threads([384, 1, 1]).min_blocks(1).params::<Params>();
    let kernel = kernel.named(&["a[m * k]", "b[n * k]", "c[m * n]", "m", "n", "k"]);
    kernel.shared(STAGES * STAGE_BYTES).body(|b, (maps, c, [m, n, k])| {
        let ring = ring.at(b)?;
        let tiles = Tiles { down: b.udiv(m, TILE_M)?, across: b.udiv(n, TILE_N)?, depth: b.udiv(k, TILE_K)? };
        let thread = b.tid_x().range(0..384).build()?;
        let is_first = b.icmp(thread, 0, IntTest::Eq)?;
        b.if_(is_first, |b| ring.initialise(b, MULTIPLYING_WARPS))?;
        b.sync_threads().build()?;

        // The shuffle tells ptxas that the whole warp has one value, which it then keeps in a uniform register.
        let group: Int = b.shfl_sync(-1, b.udiv(thread, 128)?, 0, 31, ShflKind::Idx).build()?.res.try_into()?;
        b.if_else(
            b.icmp(group, 0, IntTest::Eq)?,
            |b| {
                b.setmaxregister(RegisterAction::Decrease, 40).build()?;
                b.if_(is_first, |b| tiles.each(b, |b, tile| load(b, &ring, tile, maps)))
            },
            |b| {
                b.setmaxregister(RegisterAction::Increase, 232).build()?;
                let (own_rows, thread) = (b.mul(b.sub(group, 1)?, GROUP_M)?, b.urem(thread, 128)?);
                tiles.each(b, |b, tile| {
                    let sums = multiply(b, &ring, tile, own_rows)?;
                    let row = b.convert_unsigned(b.add(tile.row, own_rows)?, ty::I64)?;
                    let corner = b.element(c, b.mul(row, b.convert_unsigned(n, ty::I64)?)?, ty::F16)?;
                    store(b, sums, b.element(corner, tile.column, ty::F16)?, n, thread)
                })
            },
        )
    })
}

/// How many tiles C has each way, and how many stages fill one.
struct Tiles<'c, 'a> {
    down: Int<'c, 'a>,
    across: Int<'c, 'a>,
    depth: Int<'c, 'a>,
}

/// Where a tile starts in C, and its steps. A block numbers its steps on through all of its tiles.
#[derive(Clone, Copy)]
struct Tile<'c, 'a> {
    row: Int<'c, 'a>,
    column: Int<'c, 'a>,
    first_step: Int<'c, 'a>,
    end_step: Int<'c, 'a>,
}

impl<'c: 'a, 'a> Tiles<'c, 'a> {
    /// Runs `work` for each tile of this block.
    fn each(&self, b: &Cursor<'c, 'a>, work: impl FnOnce(&Cursor<'c, 'a>, Tile<'c, 'a>) -> Result<()>) -> Result<()> {
        let (count, in_band) = (b.mul(self.down, self.across)?, b.mul(self.across, BAND)?);
        let own_tiles = b.for_(b.ctaid_x().build()?, count, b.nctaid_x().build()?);
        own_tiles.fold(0_u32, |b, number, first_step| {
            let (top, within) = (b.mul(b.udiv(number, in_band)?, BAND)?, b.urem(number, in_band)?);
            let height = b.umin(b.sub(self.down, top)?, BAND)?;
            let row = b.mul(b.add(top, b.urem(within, height)?)?, TILE_M)?;
            let (column, end_step) = (b.mul(b.udiv(within, height)?, TILE_N)?, b.add(first_step, self.depth)?);
            work(b, Tile { row, column, first_step, end_step })?;
            Ok(end_step)
        })?;
        Ok(())
    }
}

/// Fills each stage of a tile as soon as it is free.
fn load<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    ring: &Ring<'c, 'a>,
    tile: Tile<'c, 'a>,
    [map_a, map_b]: [Typed<'c, 'a, Ptr<Generic>>; 2],
) -> Result<()> {
    b.for_(tile.first_step, tile.end_step, 1).unroll(1).each(|b, step| {
        let (stage, k) = (ring.stage(b, step)?, b.mul(b.sub(step, tile.first_step)?, TILE_K)?);
        // A new barrier counts the phase before its first as ended, so the first round does not wait.
        b.mbarrier_wait(stage.free, b.xor(stage.parity, 1)?).build()?;
        b.mbarrier_arrive_expect_tx(stage.full, STAGE_BYTES).build()?;
        let memory = b.cast_space::<Cluster>(stage.memory)?;
        b.tma_load(memory, map_a, &[k, tile.row], stage.full).build()?;
        b.tma_load(b.offset(memory, A_BYTES)?, map_b, &[k, tile.column], stage.full).build()
    })
}

/// Multiplies the warpgroup's rows of a tile. One stage's products run while it waits for the next stage.
fn multiply<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    ring: &Ring<'c, 'a>,
    tile: Tile<'c, 'a>,
    own_rows: Int<'c, 'a>,
) -> Result<Value<'c, 'a>> {
    // Within a swizzled row, the first offset is not used. The second leads from eight rows to the next eight.
    let layout = MatrixDescriptor::wgmma(16, 8 * ROW_BYTES, Swizzle::Bytes128)?;
    let is_lane_zero = b.icmp(b.laneid().build()?, 0, IntTest::Eq)?;
    let free_stage_before = |b: &Cursor<'c, 'a>, step: Int<'c, 'a>| {
        let speaks = b.and(is_lane_zero, b.icmp(step, tile.first_step, IntTest::Ne)?)?;
        b.mbarrier_arrive(ring.stage(b, b.sub(step, 1)?)?.free).predicate(speaks).build()
    };

    let zeros = b.pack(&b.filled(WgmmaMmaAsync::fragments(TILE_N.into(), ty::F32)?.acc, 0.0)?)?;
    let steps = b.for_(tile.first_step, tile.end_step, 1).unroll(1);
    let sums = steps.fold(PendingOn::<WgmmaWait>::from(zeros), |b, step, sums| {
        let stage = ring.stage(b, step)?;
        b.mbarrier_wait(stage.full, stage.parity).build()?;
        // The products are warp-wide, and the lanes may leave the wait one by one.
        b.sync_warp(-1).build()?;
        let left = b.descriptor(b.offset(stage.memory, b.mul(own_rows, ROW_BYTES)?)?, layout)?;
        let right = b.descriptor(b.offset(stage.memory, A_BYTES)?, layout)?;
        let mut sums = b.wgmma_fence().through(sums)?;
        for k in (0..TILE_K).step_by(STEP_K as usize) {
            // A descriptor's low bits are its address, in units of 16 bytes.
            let (left, right) = (b.add(left, k * 2 / 16)?, b.add(right, k * 2 / 16)?);
            sums = b.wgmma_mma_async(sums, left, right, TILE_N, ty::F16, ty::F16, ty::F32).start()?;
        }
        b.wgmma_commit().build()?;
        let sums = b.wgmma_wait(1).through(sums)?;
        free_stage_before(b, step)?;
        Ok(sums)
    })?;
    let sums = b.wgmma_wait(0).release(sums)?;
    free_stage_before(b, tile.end_step)?;
    Ok(sums)
}

/// Rounds a warpgroup's sums to `f16`, and stores them from `corner` on, in rows of `n` elements.
fn store<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    sums: Value<'c, 'a>,
    corner: Typed<'c, 'a, Ptr<Global>>,
    n: Int<'c, 'a>,
    thread: Int<'c, 'a>,
) -> Result<()> {
    // A warp holds 16 rows. A lane holds two neighbours in every 8 columns, of two rows 8 apart.
    let row = b.add(b.mul(b.udiv(thread, 32)?, 16)?, b.udiv(b.urem(thread, 32)?, 4)?)?;
    let upper = b.element(corner, b.add(b.mul(row, n)?, b.mul(b.urem(thread, 4)?, 2)?)?, ty::F16)?;
    let rows = [upper, b.element(upper, b.mul(n, 8)?, ty::F16)?];
    for (index, pair) in b.words(&b.elements(&[sums], ty::F32)?, ty::F16)?.into_iter().enumerate() {
        b.store(b.element(rows[index % 2], index / 2 * 8, ty::F16)?, pair)?;
    }
    Ok(())
}
