//! The inner loops. The compiler vectorises them only while each is a function of its own, on values of one width.

use super::{
    adder::{Adder, power_of_two},
    operand::{Eight, Operand, POINT, Term, ZERO, is_special},
};
use multiversion::multiversion;
use std::{array::from_fn, ops::Range};

/// Raises each sum's top to the exponents of its products with these places of a row of `k` terms.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
pub fn raise_tops(terms: &[Term], k: usize, places: Range<usize>, right: &Operand, tops: &mut [i32]) {
    let mut tops = tops.as_chunks_mut::<8>().0.iter_mut();
    for row in terms.chunks_exact(k) {
        for (panel, tops) in right.panels().zip(&mut tops) {
            let mut most = *tops;
            for term in &row[places.clone()] {
                let other = &panel[term.meets as usize];
                most = from_fn(|at| most[at].max(term.exponent.wrapping_add(other.exponents[at])));
            }
            *tops = most;
        }
    }
}

/// Adds up those products, each cut to so many bits below its sum's top.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
pub fn add_terms(
    terms: &[Term],
    k: usize,
    places: Range<usize>,
    right: &Operand,
    kept_bits: i32,
    tops: &[i32],
    totals: &mut [i32],
) {
    let mut eights = tops.as_chunks::<8>().0.iter().zip(totals.as_chunks_mut::<8>().0);
    for row in terms.chunks_exact(k) {
        for (panel, (tops, totals)) in right.panels().zip(&mut eights) {
            let (units, mut parts) = (tops.map(|top| top.wrapping_add(2 * POINT - kept_bits)), [0i32; 8]);
            for term in &row[places.clone()] {
                let other = &panel[term.meets as usize];
                parts = from_fn(|at| {
                    let shift = units[at].wrapping_sub(term.exponent).wrapping_sub(other.exponents[at]);
                    let cut = term.mantissa.wrapping_mul(other.mantissas[at]) >> (shift as u32).min(31);
                    let sign = term.sign ^ other.signs[at];
                    parts[at].wrapping_add((cut ^ sign).wrapping_sub(sign))
                });
            }
            *totals = parts;
        }
    }
}

/// Both steps for eight sums of scaled blocks, whose elements are counts of halves.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
pub fn add_scaled_blocks(
    terms: &[Term],
    panel: &[Eight],
    factors: (&[Term], &[Eight]),
    tops: &mut [i32; 8],
    totals: &mut [f64; 8],
) {
    let mut blocks = [Eight::default(); 6];
    for (((terms, block), own), others) in terms.chunks(16).zip(&mut blocks).zip(factors.0).zip(factors.1) {
        let (mut quarters, mut any) = ([0; 8], [0; 8]);
        for term in terms {
            let products: [i32; 8] = from_fn(|at| term.mantissa * panel[term.meets as usize].mantissas[at]);
            quarters = from_fn(|at| quarters[at] + products[at]);
            any = from_fn(|at| any[at] | products[at]);
        }
        // A factor has at most three bits of fraction.
        block.mantissas = from_fn(|at| quarters[at] * ((own.mantissa * others.mantissas[at]) >> (2 * POINT - 6)));
        block.exponents = from_fn(|at| {
            let exponent = own.exponent + others.exponents[at];
            if any[at] != 0 || is_special(exponent) { exponent } else { ZERO }
        });
        *tops = from_fn(|at| tops[at].max(block.exponents[at]));
    }
    *totals = [0.0; 8];
    for block in &blocks[..factors.0.len()] {
        *totals = from_fn(|at| {
            let shift = (block.exponents[at] - tops[at] + Adder::OF_BLOCKS.kept_bits - 8).max(ZERO);
            totals[at] + (f64::from(block.mantissas[at]) * power_of_two(shift)).trunc()
        });
    }
}
