//! `C = A * transpose(B)` in MXFP8, on pairs of blocks.
//!
//! Two blocks make one tile of C together. Each loads its own rows of A and half of B into a ring of shared memory.
//! One thread of the first block, the leader, starts the products for both, and the tensor cores read both blocks'
//! rings. So a stage is full by one barrier in the leader, and free again by a barrier in each block.

use super::ring::{Ring, RingMemory};
use nvvm_ops::{
    BlockScaleKind, CtaGroup, FenceSide, IntTest, MatrixDescriptor, Swizzle, Tcgen05Input, Tcgen05ScaledInstruction,
    TmemAccess, TmemCopyShape, TmemMulticast, TmemShape,
    kernel::*,
    launch::{Declaration, In, Mapped, Out, bf16},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_100a";
/// `([a, b, a_scales, b_scales], c, k)`
pub type Params = ([Mapped<In<u8>>; 4], Out<bf16>, u32);

/// A block's rows and columns of C, and the columns of A and of B in one stage.
const TILE: u32 = 128;
/// The columns that one instruction multiplies, which share a scale.
const STEP_K: u32 = 32;
const STAGES: u32 = 4;
const PAIR: CtaGroup = CtaGroup::Cta2;
const BOTH_BLOCKS: u16 = 0b11;

/// A stage has A, half of B, A's scales and all of B's scales, at these offsets.
const SCALE_BYTES: u32 = TILE * TILE / STEP_K;
const B_AT: u32 = TILE * TILE;
const SCALES_AT: [u32; 2] = [B_AT * 3 / 2, B_AT * 3 / 2 + SCALE_BYTES];
const STAGE_BYTES: u32 = SCALES_AT[1] + SCALE_BYTES;
/// Tensor memory has the sums, and then four columns for each stage's scales of A and of B.
const COLUMNS: u32 = (TILE + 8 * STAGES).next_power_of_two();

type Int<'c, 'a> = Typed<'c, 'a, I32>;
type TensorPtr<'c, 'a> = Typed<'c, 'a, Ptr<Tensor>>;

/// A is `m` by `k` and B is `n` by `k`, both `e4m3`. C is `m` by `n`. All are row-major. `m`, `n` and `k` are positive
/// multiples of 256, 128 and 128, and the grid is `m / 128` by `n / 128`.
///
/// The maps of A and B have the 128-byte swizzle, and a box of 128 columns by 128 and 64 rows. Every 32 elements of a
/// row share a `ue8m0` scale, at [`scale_index`]. The scales' maps have rows of 256 bytes, and a box of two rows.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let ring = RingMemory::new(module, STAGES, STAGE_BYTES)?;
    let (done, slot) = (module.shared_memory("done", 8, 8)?, module.shared_memory("sums_address", 4, 4)?);
    let kernel = module.kernel("blackwell_gemm").threads([TILE, 1, 1]).cluster([2, 1, 1]).params::<Params>();
    let kernel = kernel.named(&[
        "a[grid.x * 128 * k]",
        "b[grid.y * 128 * k]",
        "a_scales[grid.x * 4 * k]",
        "b_scales[grid.y * 4 * k]",
        "c[grid.x * 128 * grid.y * 128]",
        "k",
    ]);
    kernel.shared(STAGES * STAGE_BYTES).body(|b, (maps, c, k)| {
        let ring = ring.at(b)?;
        let (done, slot, steps) = (b.address_of(&done)?, b.address_of(&slot)?, b.udiv(k, TILE)?);
        let (thread, rank) = (b.tid_x().range(0..TILE.into()).build()?, b.cluster_ctarank().build()?);
        let (is_loader, in_first_warp) = (b.icmp(thread, 0, IntTest::Eq)?, b.icmp(thread, 32, IntTest::Ult)?);
        let is_multiplier = b.and(b.icmp(thread, 32, IntTest::Eq)?, b.icmp(rank, 0, IntTest::Eq)?)?;

        b.if_(in_first_warp, |b| {
            b.tcgen05_alloc(slot, COLUMNS).group(PAIR).build()?;
            b.tcgen05_relinquish_alloc_permit().group(PAIR).build()
        })?;
        b.if_(is_loader, |b| {
            b.mbarrier_init(done, 1).build()?;
            ring.initialise(b, 1)
        })?;
        sync_pair(b)?;
        let sums = b.load(slot, ty::of::<Ptr<Tensor>>())?;

        b.if_(is_loader, |b| b.for_(0, steps, 1).unroll(1).each(|b, step| load(b, &ring, maps, rank, [step, steps])))?;
        b.if_(is_multiplier, |b| {
            b.for_(0, steps, 1).unroll(1).each(|b, step| multiply(b, &ring, sums, step))?;
            b.tcgen05_commit(done).group(PAIR).multicast(BOTH_BLOCKS).build()
        })?;
        b.mbarrier_wait(done, 0).build()?;
        // The loads below are warp-wide, and the lanes may leave the wait one by one.
        b.sync_warp(-1).build()?;
        b.tcgen05_fence(FenceSide::After).build()?;
        store(b, sums, c, thread)?;

        sync_pair(b)?;
        b.if_(in_first_warp, |b| b.tcgen05_dealloc(sums, COLUMNS).group(PAIR).build())
    })
}

/// Where the scale of an element of A or B is. Each 128 rows by 128 columns have 512 bytes, in the order of tensor
/// memory: rows 32 apart are neighbours.
pub fn scale_index(row: usize, column: usize, k: usize) -> usize {
    (row / 128 * (k / 128) + column / 128) * 512 + row % 32 * 16 + row % 128 / 32 * 4 + column % 128 / 32
}

/// Every thread of both blocks meets here, with what it has done to tensor memory.
fn sync_pair(b: &Cursor) -> Result<()> {
    b.tcgen05_fence(FenceSide::Before).build()?;
    b.cluster_arrive().build()?;
    b.cluster_wait().build()?;
    b.tcgen05_fence(FenceSide::After).build()
}

/// Fills this block's half of a stage, as soon as it is free.
fn load<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    ring: &Ring<'c, 'a>,
    [map_a, map_b, a_scales, b_scales]: [Typed<'c, 'a, Ptr<Generic>>; 4],
    rank: Int<'c, 'a>,
    [step, steps]: [Int<'c, 'a>; 2],
) -> Result<()> {
    let (stage, down, across) = (ring.stage(b, step)?, b.ctaid_x().build()?, b.ctaid_y().build()?);
    // A new barrier counts the phase before its first as ended, so the first round does not wait.
    b.mbarrier_wait(stage.free, b.xor(stage.parity, 1)?).build()?;
    b.if_(b.icmp(rank, 0, IntTest::Eq)?, |b| {
        b.mbarrier_arrive_expect_tx(stage.full, 2 * STAGE_BYTES).build().map(drop)
    })?;

    let (leaders_barrier, column, zero) = (b.mapa(stage.full, 0).build()?, b.mul(step, TILE)?, b.constant(0_u32)?);
    let scales_row = |tile| b.mul(b.add(b.mul(tile, steps)?, step)?, 2);
    let copies = [
        (0, map_a, [column, b.mul(down, TILE)?]),
        (B_AT, map_b, [column, b.add(b.mul(across, TILE)?, b.mul(rank, TILE / 2)?)?]),
        (SCALES_AT[0], a_scales, [zero, scales_row(down)?]),
        (SCALES_AT[1], b_scales, [zero, scales_row(across)?]),
    ];
    copies.into_iter().try_for_each(|(offset, map, corner)| {
        let to = b.cast_space::<Cluster>(b.offset(stage.memory, offset)?)?;
        b.tma_load(to, map, &corner, leaders_barrier).group(PAIR).build()
    })
}

/// Starts a stage's products for both blocks. The stage becomes free when they finish.
fn multiply<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    ring: &Ring<'c, 'a>,
    sums: TensorPtr<'c, 'a>,
    step: Int<'c, 'a>,
) -> Result<()> {
    let stage = ring.stage(b, step)?;
    b.mbarrier_wait(stage.full, stage.parity).build()?;
    b.tcgen05_fence(FenceSide::After).build()?;

    let a_scales = b.offset(sums, b.add(b.mul(b.urem(step, STAGES)?, 8)?, TILE)?)?;
    let b_scales = b.offset(a_scales, 4)?;
    for (to, offset) in [a_scales, b_scales].into_iter().zip(SCALES_AT) {
        let from = b.descriptor(b.offset(stage.memory, offset)?, MatrixDescriptor::tcgen05(16, 128, Swizzle::None)?)?;
        b.tcgen05_cp(to, from, TmemCopyShape::S32x128b).multicast(TmemMulticast::Warpx4).group(PAIR).build()?;
    }

    let layout = MatrixDescriptor::tcgen05(16, 8 * TILE, Swizzle::Bytes128)?;
    let (left, right) = (b.descriptor(stage.memory, layout)?, b.descriptor(b.offset(stage.memory, B_AT)?, layout)?);
    let product = Tcgen05ScaledInstruction::mxf8f6f4(2 * TILE, TILE, Tcgen05Input::E4m3, Tcgen05Input::E4m3)?;
    for part in 0..TILE / STEP_K {
        // A descriptor's low bits are its address, in units of 16 bytes. Each part has one byte of a word of scales.
        let (left, right) = (b.add(left, part * STEP_K / 16)?, b.add(right, part * STEP_K / 16)?);
        let (product, adds) = (product.factor_offsets(part, part)?, b.icmp(b.or(step, part)?, 0, IntTest::Ne)?);
        b.tcgen05_mma_block_scale(sums, left, right, product, adds, a_scales, b_scales, BlockScaleKind::Mxf8f6f4)
            .group(PAIR)
            .build()?;
    }
    b.tcgen05_commit(stage.free).group(PAIR).multicast(BOTH_BLOCKS).build()
}

/// Each thread rounds one row of the sums to `bf16`, and stores it.
fn store<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    sums: TensorPtr<'c, 'a>,
    c: Typed<'c, 'a, Ptr<Global>>,
    thread: Int<'c, 'a>,
) -> Result<()> {
    let row = b.convert_unsigned(b.add(b.mul(b.ctaid_x().build()?, TILE)?, thread)?, ty::I64)?;
    let n = b.convert_unsigned(b.mul(b.nctaid_y().build()?, TILE)?, ty::I64)?;
    let first = b.element(b.element(c, b.mul(row, n)?, ty::BF16)?, b.mul(b.ctaid_y().build()?, TILE)?, ty::BF16)?;
    // An address has the warp's first lane in its upper half.
    let rows = b.offset(sums, b.shl(b.and(thread, 96)?, 16)?)?;
    for column in (0..TILE).step_by(32) {
        let loading = b.tcgen05_ld(b.offset(rows, column)?, TmemShape::S32x32b, 32).start()?;
        let values = b.bitcast(b.tcgen05_wait(TmemAccess::Load).release(loading)?, ty::of::<Vector<32, F32>>())?;
        for (eight, words) in (0..).zip(b.words(&b.elements(&[values], ty::F32)?, ty::BF16)?.chunks(4)) {
            b.store(b.element(first, column + 8 * eight, ty::BF16)?, b.vector(words)?)?;
        }
    }
    Ok(())
}
