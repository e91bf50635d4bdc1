//! A tile of `C = A * transpose(B)` with TMA and wgmma.

use super::tiles::{self, K, K_STEP, ROW_GROUP_BYTES, Tile};
use nvvm_ops::{
    IntTest, MatrixDescriptor, Swizzle,
    kernel::*,
    launch::{Declaration, In, Mapped, Out, f16},
    ops::{WgmmaMmaAsync, WgmmaWait},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_90a";
/// `([a, b], c)`
pub type Params = ([Mapped<In<f16>>; 2], Out<f32>);

const M: u32 = 64;
const N: u32 = 32;

/// A is 64 by 64 and B is 32 by 64, both `f16`, and each map's box is 8 columns of every row.
/// C is 64 by 32. All are row-major.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let (tile_a, tile_b) = (Tile::new(module, "tile_a", M)?, Tile::new(module, "tile_b", N)?);
    let loaded = module.shared_memory("loaded", 8, 8)?;
    let kernel = module.kernel("wgmma_gemm").threads([128, 1, 1]).params::<Params>();
    kernel.named(&["a[64 * 64]", "b[32 * 64]", "c[64 * 32]"]).body(|b, ([map_a, map_b], c)| {
        let thread = b.tid_x().range(0..128).build()?;
        tiles::load(b, b.icmp(thread, 0, IntTest::Eq)?, &loaded, [(&tile_a, map_a), (&tile_b, map_b)])?;

        let zeros = b.filled(WgmmaMmaAsync::fragments(N.into(), ty::F32)?.acc, 0.0)?;
        let mut sums = b.wgmma_fence().through(PendingOn::<WgmmaWait>::from(b.pack(&zeros)?))?;
        for column in (0..K).step_by(K_STEP as usize) {
            let describe = |tile: &Tile| {
                let layout = MatrixDescriptor::wgmma(tile.slab_bytes(), ROW_GROUP_BYTES, Swizzle::None)?;
                b.descriptor(tile.slab(b, column)?, layout)
            };
            let (left, right) = (describe(&tile_a)?, describe(&tile_b)?);
            sums = b.wgmma_mma_async(sums, left, right, N, ty::F16, ty::F16, ty::F32).start()?;
        }
        b.wgmma_commit().build()?;
        let sums = b.wgmma_wait(0).release(sums)?;

        // A warp holds 16 rows. A lane holds two neighbours in every 8 columns, of two rows 8 apart.
        let row = b.add(b.mul(b.udiv(thread, 32)?, 16)?, b.udiv(b.urem(thread, 32)?, 4)?)?;
        let first = b.element(c, b.add(b.mul(row, N)?, b.mul(b.urem(thread, 4)?, 2)?)?, ty::F32)?;
        for (register, sum) in (0..).zip(b.elements(&[sums], ty::F32)?) {
            let offset = register / 2 % 2 * 8 * N + register / 4 * 8 + register % 2;
            b.store(b.element(first, offset, ty::F32)?, sum)?;
        }
        Ok(())
    })
}
