//! The four matrix products. Their inputs make every sum exact, so the results must match to the bit.

use super::expected::{compare, halves, product, values};
use crate::kernels::{blackwell_gemm, hopper_gemm, tcgen05_gemm, wgmma_gemm};
use nvvm_ops::{
    Result,
    launch::{Device, Kernel, Outcome, TensorMap, bf16, f16, tiled},
};

/// The columns of A and of B in the two kernels that make one tile.
const TILE_K: usize = 64;

/// A matrix for those two, and its map.
fn tile(rows: usize, seed: u32) -> (Vec<f32>, TensorMap) {
    (values(rows * TILE_K, seed), tiled::<f16, 2>([TILE_K, rows], [8, rows as u32], 0))
}

pub fn wgmma_gemm(kernel: &Kernel<wgmma_gemm::Params>, device: &Device) -> Result<Outcome> {
    let ((a, map_a), (b, map_b), mut c) = (tile(64, 2), tile(32, 3), vec![0.0; 64 * 32]);
    let outcome = kernel.launch(device, 1, ([(&halves(&a), &map_a), (&halves(&b), &map_b)], &mut c))?;
    compare("c", &c, &product(&a, &b, TILE_K), 0.0)?;
    Ok(outcome)
}

pub fn tcgen05_gemm(kernel: &Kernel<tcgen05_gemm::Params>, device: &Device) -> Result<Outcome> {
    let ((a, map_a), (b, map_b)) = (tile(128, 2), tile(32, 3));
    let (mut c, mut max, mut min) = (vec![0.0; 128 * 32], vec![0.0; 128], vec![0.0; 128]);
    let inputs = [(&halves(&a), &map_a), (&halves(&b), &map_b)];
    let outcome = kernel.launch(device, 1, (inputs, [&mut c, &mut max, &mut min]))?;
    let wanted = product(&a, &b, TILE_K);
    let of_rows =
        |pick: fn(f32, f32) -> f32| Vec::from_iter(wanted.chunks(32).flat_map(|row| row.iter().copied().reduce(pick)));
    compare("c", &c, &wanted, 0.0)?;
    compare("max", &max, &of_rows(f32::max), 0.0)?;
    compare("min", &min, &of_rows(f32::min), 0.0)?;
    Ok(outcome)
}

/// The maps of A and of B for `hopper_gemm`.
pub fn hopper_maps([m, n, k]: [usize; 3]) -> [TensorMap; 2] {
    [tiled::<f16, 2>([k, m], [64, 128], 128), tiled::<f16, 2>([k, n], [64, 256], 128)]
}

pub fn hopper_gemm(kernel: &Kernel<hopper_gemm::Params>, device: &Device) -> Result<Outcome> {
    // The ring wraps within a tile, and the blocks get unequal numbers of tiles. A GPU also gets a second band of rows.
    let (sizes @ [m, n, k], blocks) =
        if device.sm().is_some() { ([18 * 128, 512, 320], 7) } else { ([384, 256, 320], 2) };
    let (a, b, mut c, [map_a, map_b]) =
        (values(m * k, 2), values(n * k, 3), vec![f16::ZERO; m * n], hopper_maps(sizes));
    let inputs = [(&halves(&a), &map_a), (&halves(&b), &map_b)];
    let outcome = kernel.launch(device, blocks, (inputs, &mut c, sizes.map(|size| size as u32)))?;
    compare("c", &c, &halves(&product(&a, &b, k)), 0.0)?;
    Ok(outcome)
}

/// A matrix in MXFP8: its elements, their scales, and the numbers that the two stand for.
fn scaled_matrix(rows: usize, k: usize, seed: u32) -> (Vec<u8>, Vec<u8>, Vec<f32>) {
    // Each small whole number is an `e4m3`, whose exponent is biased by 7.
    let e4m3 = |value: &f32| {
        let magnitude = (value.abs().to_bits() >> 20).saturating_sub((127 - 7) << 3);
        magnitude as u8 | u8::from(*value < 0.0) << 7
    };
    let elements = values(rows * k, seed);
    let scales = Vec::from_iter(values(rows * k / 32, seed + 10).iter().map(|value| 126 + (value + 8.0) as u8 % 3));
    let meant = elements
        .iter()
        .enumerate()
        .map(|(at, value)| value * 2_f32.powi(i32::from(scales[blackwell_gemm::scale_index(at / k, at % k, k)]) - 127));
    let meant = meant.collect();
    (elements.iter().map(e4m3).collect(), scales, meant)
}

pub fn blackwell_gemm(kernel: &Kernel<blackwell_gemm::Params>, device: &Device) -> Result<Outcome> {
    // Two pairs of blocks, whose rings wrap.
    let (m, n, k) = (256, 256, 8 * 128);
    let ((a, a_scales, a_meant), (b, b_scales, b_meant)) = (scaled_matrix(m, k, 2), scaled_matrix(n, k, 3));
    let (map_a, map_b) = (tiled::<u8, 2>([k, m], [128, 128], 128), tiled::<u8, 2>([k, n], [128, 64], 128));
    let [a_map, b_map] = [&a_scales, &b_scales].map(|scales| tiled::<u8, 2>([256, scales.len() / 256], [256, 2], 0));
    let (inputs, mut c) =
        ([(&a, &map_a), (&b, &map_b), (&a_scales, &a_map), (&b_scales, &b_map)], vec![bf16::ZERO; m * n]);
    let outcome = kernel.launch(device, [m as u32 / 128, n as u32 / 128], (inputs, &mut c, k as u32))?;
    compare("c", &c, &Vec::from_iter(product(&a_meant, &b_meant, k).into_iter().map(bf16::from_f32)), 0.0)?;
    Ok(outcome)
}
