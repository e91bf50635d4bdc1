//! A tile of `C = A * transpose(B)` with TMA and wgmma.

use super::tiles::{self, K, K_STEP, ROW_GROUP_BYTES, Tile};
use crate::plain::{apply, chain, element, store};
use nvvm_ops::{
    GpuModule, MatrixDescriptor, MmaType, Result, Swizzle,
    kind::{F32, Global, Ptr},
    melior::{
        Context,
        dialect::arith::{addi, andi, muli, shrui},
    },
    ops::WgmmaMmaAsync,
    prelude::*,
};

const M: u32 = 64;
const N: u32 = 32;

/// `wgmma_gemm(a: TensorMap, b: TensorMap, c: *mut f32)`, for 128 threads on sm_90a.
///
/// A is 64 by 64 and B is 32 by 64, both `f16`, and each map's box is 8 columns of every row.
/// C is 64 by 32. All are row-major.
pub fn build(context: &Context) -> Result<GpuModule<'_>> {
    let module = GpuModule::new(context, &nvvm_ops::registry(), "sm_90a".parse()?)?;
    let (tile_a, tile_b) = (Tile::new(&module, "tile_a", M)?, Tile::new(&module, "tile_b", N)?);
    let loaded = module.shared_memory("loaded", 8, 8)?;
    let kernel = module.kernel("wgmma_gemm").threads([128, 1, 1]);
    kernel.grid_constant(128, 64).grid_constant(128, 64).param::<Ptr<Global>>().body(|b, params| {
        let thread = b.tid_x().range(0..128).build()?.value();
        tiles::load(b, thread, &loaded, [(&tile_a, params[0]), (&tile_b, params[1])])?;

        let registers = WgmmaMmaAsync::fragments(N.into(), MmaType::F32)?.acc.count();
        let zeros = b.pack(&vec![0.0_f32; registers])?;
        let mut sums = b.wgmma_fence().pending(&[zeros]).build()?.remove(0);
        for column in (0..K).step_by(K_STEP as usize) {
            let describe = |tile: &Tile| {
                b.descriptor(
                    tile.slab(b, column)?,
                    MatrixDescriptor::wgmma(tile.slab_bytes(), ROW_GROUP_BYTES, Swizzle::None)?,
                )
            };
            let product = b.wgmma_mma_async(
                sums,
                describe(&tile_a)?,
                describe(&tile_b)?,
                N,
                MmaType::F16,
                MmaType::F16,
                MmaType::F32,
            );
            sums = product.build()?.in_flight();
        }
        b.wgmma_commit().build()?;
        let sums = b.wgmma_wait(0).pending(&[sums]).build()?.remove(0);

        // A warp holds 16 rows. A lane holds two neighbours in every 8 columns, of two rows 8 apart.
        let warp_start = chain(b, thread, &[(shrui, 5), (muli, 16 * N)])?;
        let row_start = chain(b, thread, &[(andi, 31), (shrui, 2), (muli, N)])?;
        let first = apply(b, addi, apply(b, addi, warp_start, row_start)?, chain(b, thread, &[(andi, 3), (muli, 2)])?)?;
        for (register, sum) in (0..).zip(b.unpack(sums)?) {
            let offset = register / 2 % 2 * 8 * N + register / 4 * 8 + register % 2;
            store(b, sum, element::<F32>(b, params[2], chain(b, first, &[(addi, offset)])?)?);
        }
        Ok(())
    })?;
    Ok(module)
}
