//! Runs `warp_reduce`.

use crate::{
    expected,
    gpu::{Gpu, Result, one_block},
};
use cudarc::driver::PushKernelArg;

pub fn check(gpu: &Gpu) -> Result<String> {
    let (stream, function, values) = (&gpu.stream, gpu.kernel("warp_reduce")?, expected::values(10_000, 1));
    let (input, count) = (stream.clone_htod(&values)?, i32::try_from(values.len())?);
    let (mut sum, mut cycles) = (stream.alloc_zeros::<f32>(1)?, stream.alloc_zeros::<u64>(1)?);
    // SAFETY: the arguments match the kernel's parameters, and it stays within them.
    unsafe {
        stream.launch_builder(&function).arg(&input).arg(&mut sum).arg(&mut cycles).arg(&count).launch(one_block(32))
    }?;
    expected::compare(&stream.clone_dtoh(&sum)?, &[values.iter().sum()], 0.0)?;
    match stream.clone_dtoh(&cycles)?[0] {
        0 => Err("it took no cycles, so its two clock reads were merged".into()),
        cycles => Ok(format!("the sum matches, in {cycles} cycles")),
    }
}
