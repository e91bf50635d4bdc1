//! The inputs, and the CPU's answers.

use nvvm_ops::{Error, Result, launch::f16};

/// Small whole numbers, so that every sum is exact in any order and results compare exactly.
pub fn values(count: usize, seed: u32) -> Vec<f32> {
    let states =
        std::iter::successors(Some(seed), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    states.skip(1).take(count).map(|state| f32::from((state >> 28) as u8) - 8.0).collect()
}

/// `a * transpose(b)`, where both are row-major with `k` columns.
pub fn product(a: &[f32], b: &[f32], k: usize) -> Vec<f32> {
    a.chunks(k)
        .flat_map(|row| b.chunks(k).map(move |column| row.iter().zip(column).map(|(x, y)| x * y).sum()))
        .collect()
}

/// One head's `softmax(q * transpose(k) / sqrt(width)) * v`.
pub fn attention(q: &[f32], k: &[f32], v: &[f32], width: usize) -> Vec<f32> {
    let row = |scores: &[f32]| {
        let weights: Vec<f64> = scores.iter().map(|score| (f64::from(*score) / (width as f64).sqrt()).exp()).collect();
        let sum = |column: usize| {
            weights.iter().zip(v.chunks(width)).map(|(w, value)| w * f64::from(value[column])).sum::<f64>()
        };
        let total: f64 = weights.iter().sum();
        (0..width).map(|column| (sum(column) / total) as f32).collect::<Vec<f32>>()
    };
    product(q, k, width).chunks(k.len() / width).flat_map(row).collect()
}

/// Rounds each value to `f16`.
pub fn halves(values: &[f32]) -> Vec<f16> {
    values.iter().copied().map(f16::from_f32).collect()
}

/// Fails at the first element of the buffer `name` that is further than `tolerance` from what is expected.
pub fn compare(
    name: &str,
    found: &[impl Into<f32> + Copy],
    expected: &[impl Into<f32> + Copy],
    tolerance: f32,
) -> Result<()> {
    for index in 0..found.len().max(expected.len()) {
        let [found, expected]: [f32; 2] =
            [found.get(index).map_or(f32::NAN, |x| (*x).into()), expected.get(index).map_or(f32::NAN, |x| (*x).into())];
        if (found - expected).abs() > tolerance || (found - expected).is_nan() {
            return Err(Error::custom(format!("`{name}[{index}]` is {found}, and should be {expected}")));
        }
    }
    Ok(())
}
