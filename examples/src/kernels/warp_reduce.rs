//! One warp sums an array, and times itself.

use crate::plain::{apply, below, element, fold, store, when};
use nvvm_ops::{
    GpuModule, Result, Scalar, ShflKind,
    kind::{F32, Global, I32, Ptr},
    melior::{Context, dialect::arith},
    prelude::*,
};

/// `warp_reduce(values: *const f32, sum: *mut f32, cycles: *mut u64, count: i32)`, for 32 threads on sm_80.
pub fn build(context: &Context) -> Result<GpuModule<'_>> {
    let module = GpuModule::new(context, &nvvm_ops::registry(), "sm_80".parse()?)?;
    let kernel = module.kernel("warp_reduce").threads([32, 1, 1]);
    kernel.param::<Ptr<Global>>().param::<Ptr<Global>>().param::<Ptr<Global>>().param::<I32>().body(|b, params| {
        let [values, sum, cycles, count] = [0, 1, 2, 3].map(|index| params[index]);
        let lane = b.tid_x().range(0..32).build()?.value();
        let start = b.clock64().build()?;

        let bounds = [lane, count, b.constant(32)?.into()];
        let mut total = fold(b, bounds, b.constant(0.0_f32)?.into(), |b, index, total| {
            let value = b.ldg(element::<F32>(b, values, index)?, Scalar::F32).build()?;
            apply(b, arith::addf, total, value)
        })?;
        for distance in [16, 8, 4, 2, 1] {
            let other = b.shfl_sync(-1, total, distance, 31, ShflKind::Bfly).build()?.res;
            total = apply(b, arith::addf, total, other)?;
        }

        let elapsed = apply(b, arith::subi, b.clock64().build()?.into(), start.into())?;
        when(b, below(b, lane, 1)?, |b| {
            store(b, total, sum);
            store(b, elapsed, cycles);
            Ok(())
        })
    })?;
    Ok(module)
}
