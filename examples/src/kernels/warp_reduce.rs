//! One warp sums an array, and times itself.

use nvvm_ops::{IntTest, ShflKind, kernel::*};

/// `warp_reduce(values: *const f32, sum: *mut f32, cycles: *mut u64, count: i32)`, for 32 threads on sm_80.
pub fn build(context: &Context) -> Result<GpuModule<'_>> {
    let module = GpuModule::new(context, &nvvm_ops::registry(), "sm_80".parse()?)?;
    let kernel = module.kernel("warp_reduce").threads([32, 1, 1]);
    kernel.params::<([Ptr<Global>; 3], I32)>().body(|b, ([values, sum, cycles], count)| {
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
    })?;
    Ok(module)
}
