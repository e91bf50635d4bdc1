use nvvm_ops::{kernel::*, launch::*};

type Scale = Kernel<(In<f32>, Out<f16>, u32)>;

fn arguments(kernel: &Scale, device: &Device, singles: &mut [f32], halves: &mut [f16]) -> Result<Outcome> {
    kernel.launch(device, 1, (&*singles, &mut *halves, 8))?;
    kernel.launch(device, 1, (&mut *halves, &*singles, 8))?;
    kernel.launch(device, 1, (&*singles, &*halves, 8))?;
    kernel.launch(device, 1, (&[0.0_f64], &mut *halves, 8))?;
    kernel.launch(device, 1, (&*singles, &mut *halves, 8_usize))?;
    kernel.launch(device, 1, (&*singles, &mut *halves))
}

fn no_map(kernel: &Kernel<Mapped<In<f16>>>, device: &Device, halves: &[f16]) -> Result<Outcome> {
    kernel.launch(device, 1, halves)
}

fn untyped_pointer(module: &GpuModule) {
    let _ = module.kernel("k").params::<(Ptr<Global>, u32)>().named(&["out", "count"]);
}

fn main() {}
