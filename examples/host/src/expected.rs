//! The inputs, and the CPU's answers.

pub const M: usize = 64;
pub const N: usize = 32;
pub const K: usize = 64;

/// Small whole numbers, so that every sum is exact in any order and results compare exactly.
pub fn values(count: usize, seed: u32) -> Vec<f32> {
    let states =
        std::iter::successors(Some(seed), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    states.skip(1).take(count).map(|state| f32::from((state >> 28) as u8) - 8.0).collect()
}

/// `a * transpose(b)`, where both are row-major with `K` columns.
pub fn product(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.chunks(K)
        .flat_map(|row| b.chunks(K).map(move |column| row.iter().zip(column).map(|(x, y)| x * y).sum()))
        .collect()
}

pub fn compare(gpu: &[f32], cpu: &[f32]) -> Result<(), String> {
    match (0..gpu.len().max(cpu.len())).find(|index| gpu.get(*index) != cpu.get(*index)) {
        Some(index) => {
            Err(format!("element {index} is {:?} on the GPU and {:?} on the CPU", gpu.get(index), cpu.get(index)))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_with_unit_rows_picks_columns() {
        let a = values(2 * K, 7);
        let b: Vec<f32> = [3, 5].iter().flat_map(|unit| (0..K).map(move |column| f32::from(column == *unit))).collect();
        assert_eq!(product(&a, &b), [a[3], a[5], a[K + 3], a[K + 5]]);
    }

    #[test]
    fn a_difference_is_named() {
        assert!(compare(&[1.0, 2.0], &[1.0, 3.0]).unwrap_err().contains("element 1"));
        assert!(compare(&[1.0], &[1.0, 3.0]).is_err());
    }
}
