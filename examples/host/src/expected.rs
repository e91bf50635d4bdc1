//! The inputs, and the CPU's answers.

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

pub fn compare(found: &[f32], expected: &[f32], tolerance: f32) -> Result<(), String> {
    let agrees =
        |index: &usize| found.get(*index).zip(expected.get(*index)).is_some_and(|(x, y)| (x - y).abs() <= tolerance);
    match (0..found.len().max(expected.len())).find(|index| !agrees(index)) {
        Some(index) => {
            Err(format!("element {index} is {:?}, and should be {:?}", found.get(index), expected.get(index)))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_with_unit_rows_picks_columns() {
        let a = values(2 * 8, 7);
        let b: Vec<f32> = [3, 5].iter().flat_map(|unit| (0..8).map(move |column| f32::from(column == *unit))).collect();
        assert_eq!(product(&a, &b, 8), [a[3], a[5], a[8 + 3], a[8 + 5]]);
    }

    #[test]
    fn attention_weighs_values_by_their_scores() {
        let mixed = attention(&[0.0, 3_f32.ln()], &[0.0, 1.0], &[4.0, 8.0], 1);
        assert_eq!(compare(&mixed, &[6.0, 7.0], 1e-6), Ok(()));
    }

    #[test]
    fn a_difference_is_named() {
        assert!(compare(&[1.0, 2.0], &[1.0, 3.0], 0.5).unwrap_err().contains("element 1 is Some(2.0)"));
        assert!(compare(&[1.0], &[1.0, 3.0], 0.0).unwrap_err().contains("element 1 is None"));
        assert!(compare(&[f32::NAN], &[1.0], 9.0).unwrap_err().contains("NaN"));
    }
}
