//! The sum, the GEMV and attention.

use super::expected::{self, compare, halves, product, values};
use crate::kernels::{attention, rms_gemv, warp_reduce};
use nvvm_ops::{
    Error, Result,
    launch::{Device, Kernel, Outcome, f16},
};

pub fn warp_reduce(kernel: &Kernel<warp_reduce::Params>, device: &Device) -> Result<Outcome> {
    let (values, mut sum, mut cycles) = (values(1000, 1), [0.0], [0]);
    let outcome = kernel.launch(device, 1, (&values, &mut sum, &mut cycles, 1000))?;
    compare("sum", &sum, &[values.iter().sum::<f32>()], 0.0)?;
    if cycles == [0] {
        return Err(Error::custom("it took no cycles, so its two clock reads were merged"));
    }
    Ok(outcome)
}

pub fn rms_gemv(kernel: &Kernel<rms_gemv::Params>, device: &Device) -> Result<Outcome> {
    const WIDTH: usize = rms_gemv::WIDTH as usize;
    const GROUP: usize = rms_gemv::GROUP as usize;
    /// The last block has idle warps.
    const ROWS: usize = 21;
    /// The normalised values and the results are rounded to `f16`, and the results reach about 10.
    const TOLERANCE: f32 = 0.02;
    let (x, epsilon, numbers) = (values(WIDTH, 1), 0.5, values(ROWS * WIDTH, 2));
    let gain = Vec::from_iter(values(WIDTH, 3).iter().map(|value| 1.0 + value / 16.0));
    let scales = Vec::from_iter(values(ROWS * WIDTH / GROUP, 4).iter().map(|value| (value + 9.0) / 1024.0));
    let pack = |eight: &[f32]| eight.iter().rfold(0, |word, number| word << 4 | (number + 8.0) as u32);
    let (words, mut y) = (Vec::from_iter(numbers.chunks(8).map(pack)), vec![f16::ZERO; ROWS]);
    let arguments = ([&halves(&x), &halves(&gain)], &words, &halves(&scales), &mut y, ROWS as u32, epsilon);
    let outcome = kernel.launch(device, (ROWS as u32).div_ceil(rms_gemv::ROWS), arguments)?;

    let rms = (product(&x, &x, WIDTH)[0] / WIDTH as f32 + epsilon).sqrt();
    let normalised = Vec::from_iter(x.iter().zip(gain).map(|(value, gain)| gain * value / rms));
    let weights = Vec::from_iter(numbers.iter().enumerate().map(|(at, number)| number * scales[at / GROUP]));
    compare("y", &y, &product(&weights, &normalised, WIDTH), TOLERANCE)?;
    Ok(outcome)
}

pub fn attention(kernel: &Kernel<attention::Params>, device: &Device) -> Result<Outcome> {
    const HEADS: usize = 2;
    /// Three tiles, so that a buffer is used twice.
    const LENGTH: usize = 192;
    const WIDTH: usize = 64;
    const HEAD: usize = LENGTH * WIDTH;
    /// The weights and the results are rounded to `f16`, and the values reach 2.
    const TOLERANCE: f32 = 0.005;
    let [q, k, v] = [4, 5, 6].map(|seed| Vec::from_iter(values(HEADS * HEAD, seed).iter().map(|x| x / 4.0)));
    let (inputs, mut out) = ([&halves(&q), &halves(&k), &halves(&v)], vec![f16::ZERO; HEADS * HEAD]);
    let outcome = kernel.launch(device, [LENGTH as u32 / 64, HEADS as u32], (inputs, &mut out, LENGTH as u32))?;
    let heads = q.chunks(HEAD).zip(k.chunks(HEAD)).zip(v.chunks(HEAD));
    let wanted = Vec::from_iter(heads.flat_map(|((q, k), v)| expected::attention(q, k, v, WIDTH)));
    compare("out", &out, &wanted, TOLERANCE)?;
    Ok(outcome)
}
