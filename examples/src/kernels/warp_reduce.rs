//! One warp sums an array, and times itself.

use nvvm_ops::{
    IntTest, ShflKind,
    kernel::*,
    launch::{Declaration, In, Out},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_80";
/// `(values, sum, cycles, count)`
pub type Params = (In<f32>, Out<f32>, Out<u64>, i32);

/// The grid is one block.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let kernel = module.kernel("warp_reduce").threads([32, 1, 1]).params::<Params>();
    kernel.named(&["values[count]", "sum[1]", "cycles[1]", "count"]).body(|b, (values, sum, cycles, count)| {
        let lane = b.tid_x().range(0..32).build()?;
        let start = b.clock64().build()?;

        let mut total = b.for_(lane, count, 32).fold(0.0_f32, |b, index, total| {
            b.add(total, b.ldg(b.element(values, index, ty::F32)?, ty::F32).build()?)
        })?;
        for distance in [16, 8, 4, 2, 1] {
            total = b.add(total, b.shfl_sync(-1, total, distance, 31, ShflKind::Bfly).build()?.res)?;
        }

        let elapsed = b.sub(b.clock64().build()?, start)?;
        b.if_(b.icmp(lane, 0, IntTest::Eq)?, |b| {
            b.store(sum, total)?;
            b.store(cycles, elapsed)
        })
    })
}
