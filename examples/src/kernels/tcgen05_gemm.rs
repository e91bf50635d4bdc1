//! A tile of `C = A * transpose(B)` in tensor memory, whose epilogue reads the accumulator twice.

use super::tiles::{self, K, K_STEP, ROW_GROUP_BYTES, Tile};
use nvvm_ops::{
    FenceSide, IntTest, MatrixDescriptor, MinMax, Swizzle, Tcgen05Instruction, Tcgen05Kind, TmemAccess, TmemShape,
    kernel::*,
    launch::{Declaration, In, Mapped, Out, f16},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_103a";
/// `([a, b], [c, max, min])`
pub type Params = ([Mapped<In<f16>>; 2], [Out<f32>; 3]);

const M: u32 = 128;
const N: u16 = 32;

/// A is 128 by 64 and B is 32 by 64, both `f16`, and each map's box is 8 columns of every row.
/// C is 128 by 32 and aligned to 128 bytes. `max` and `min` get the extremes of each of its rows.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let (tile_a, tile_b) = (Tile::new(module, "tile_a", M)?, Tile::new(module, "tile_b", N.into())?);
    let (loaded, multiplied) = (module.shared_memory("loaded", 8, 8)?, module.shared_memory("multiplied", 8, 8)?);
    let slot = module.shared_memory("accumulator_address", 4, 4)?;
    let kernel = module.kernel("tcgen05_gemm").threads([128, 1, 1]).params::<Params>();
    let kernel = kernel.named(&["a[128 * 64]", "b[32 * 64]", "c[128 * 32]", "max[128]", "min[128]"]);
    kernel.body(|b, ([map_a, map_b], [c, max, min])| {
        let thread = b.tid_x().range(0..128).build()?;
        let (is_leader, in_first_warp) = (b.icmp(thread, 0, IntTest::Eq)?, b.icmp(thread, 32, IntTest::Ult)?);
        let (slot, multiplied) = (b.address_of(&slot)?, b.address_of(&multiplied)?);
        b.if_(in_first_warp, |b| {
            b.tcgen05_alloc(slot, N).build()?;
            b.tcgen05_relinquish_alloc_permit().build()
        })?;
        b.mbarrier_init(multiplied, 1).predicate(is_leader).build()?;
        b.tcgen05_fence(FenceSide::Before).build()?;
        tiles::load(b, is_leader, &loaded, [(&tile_a, map_a), (&tile_b, map_b)])?;
        b.tcgen05_fence(FenceSide::After).build()?;

        let accumulator = b.load(slot, ty::of::<Ptr<Tensor>>())?;
        let instruction = Tcgen05Instruction::new(M, N.into(), ty::F16, ty::F16, ty::F32)?;
        b.if_(is_leader, |b| {
            for column in (0..K).step_by(K_STEP as usize) {
                let describe = |tile: &Tile| {
                    b.descriptor(
                        tile.slab(b, column)?,
                        MatrixDescriptor::tcgen05(tile.slab_bytes(), ROW_GROUP_BYTES, Swizzle::None)?,
                    )
                };
                b.tcgen05_mma(
                    accumulator,
                    describe(&tile_a)?,
                    describe(&tile_b)?,
                    instruction,
                    column > 0,
                    Tcgen05Kind::F16,
                )
                .build()?;
            }
            b.tcgen05_commit(multiplied).build()
        })?;
        b.mbarrier_wait(multiplied, 0).build()?;
        // The loads below are warp-wide, and the lanes may leave the wait one by one.
        b.sync_warp(-1).build()?;
        b.tcgen05_fence(FenceSide::After).build()?;

        // Each thread reads one row. An address holds the warp's first lane in its upper half.
        let rows = b.offset(accumulator, b.shl(b.and(thread, 96)?, 16)?)?;
        let read = |kind: MinMax| b.tcgen05_ld_red(rows, TmemShape::S32x32b, N, kind, ty::F32).start();
        let ((values, largest), (_, smallest)) = (read(MinMax::Max)?, read(MinMax::Min)?);
        let (values, largest, smallest) = b.tcgen05_wait(TmemAccess::Load).release((values, largest, smallest))?;
        b.store(b.element(c, thread, ty::of::<Vector<N, F32>>())?, values)?;
        b.store(b.element(max, thread, ty::F32)?, largest)?;
        b.store(b.element(min, thread, ty::F32)?, smallest)?;

        b.tcgen05_fence(FenceSide::Before).build()?;
        b.sync_threads().build()?;
        b.if_(in_first_warp, |b| b.tcgen05_dealloc(accumulator, N).build())
    })
}
