//! Runs `attention`.

use crate::{
    expected,
    gpu::{Gpu, Result, one_block},
};
use cudarc::driver::{LaunchConfig, PushKernelArg};
use half::f16;

const HEADS: usize = 3;
const LENGTH: usize = 320;
const WIDTH: usize = 64;
/// The weights and the results are rounded to `f16`, and the values reach 2.
const TOLERANCE: f32 = 0.005;

pub fn check(gpu: &Gpu) -> Result<String> {
    const HEAD: usize = LENGTH * WIDTH;
    let [q, k, v] =
        [4, 5, 6].map(|seed| expected::values(HEADS * HEAD, seed).iter().map(|x| x / 4.0).collect::<Vec<f32>>());
    let (function, inputs) = (gpu.kernel("attention")?, [gpu.upload(&q)?, gpu.upload(&k)?, gpu.upload(&v)?]);
    let (mut out, length) = (gpu.stream.alloc_zeros::<f16>(HEADS * HEAD)?, LENGTH as i32);
    let mut launch = gpu.stream.launch_builder(&function);
    launch.arg(&inputs[0]).arg(&inputs[1]).arg(&inputs[2]).arg(&mut out).arg(&length);
    // SAFETY: the arguments match the kernel's parameters, and it stays within them.
    unsafe { launch.launch(LaunchConfig { grid_dim: (LENGTH as u32 / 64, HEADS as u32, 1), ..one_block(128) }) }?;
    let heads = q.chunks(HEAD).zip(k.chunks(HEAD)).zip(v.chunks(HEAD));
    let wanted: Vec<f32> = heads.flat_map(|((q, k), v)| expected::attention(q, k, v, WIDTH)).collect();
    expected::compare(&gpu.download(&out)?, &wanted, TOLERANCE)?;
    Ok(format!("all {} elements are within {TOLERANCE}", wanted.len()))
}
