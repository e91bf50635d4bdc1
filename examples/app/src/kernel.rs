use nvvm_ops::{
    kernel::*,
    launch::{Declaration, In, Out},
};

type Params = (In<f32>, Out<f32>);

/// Each block reverses 256 elements, by way of shared memory.
pub fn reverse(module: &GpuModule) -> Result<Declaration<Params>> {
    let tile = module.shared_memory("tile", 256 * 4, 4)?;
    let kernel = module.kernel("reverse").threads([256, 1, 1]).params::<Params>();
    kernel.named(&["input[grid.x * 256]", "output[grid.x * 256]"]).body(|b, (input, output)| {
        let (tile, thread) = (b.address_of(&tile)?, b.tid_x().build()?);
        let index = b.add(b.mul(b.ctaid_x().build()?, 256)?, thread)?;
        let own = b.load(b.element(input, index, ty::F32)?, ty::F32)?;
        b.store(b.element(tile, thread, ty::F32)?, own)?;
        b.sync_threads().build()?;
        let mirrored = b.load(b.element(tile, b.sub(255, thread)?, ty::F32)?, ty::F32)?;
        b.store(b.element(output, index, ty::F32)?, mirrored)
    })
}
