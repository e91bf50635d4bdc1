//! The inner loops. The compiler vectorises them only while each is a function of its own, on values of one width.

use super::{
    adder::{Adder, power_of_two},
    operand::{Eight, Operand, POINT, Panel, Term, ZERO, is_special},
};
use multiversion::multiversion;
use std::{array::from_fn, ops::Range};

/// Some of the products of each sum.
pub struct Group<'a> {
    /// Row by row, with `k` in each.
    pub terms: &'a [Term],
    pub k: usize,
    /// Which of a row's.
    pub places: Range<usize>,
    pub right: &'a Operand,
    pub n: usize,
}

impl Group<'_> {
    /// Gives each eight sums their place among all the eights, their terms and their panel.
    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(usize, &[Term], Panel)) {
        for index in 0..self.n / 8 {
            let panel = self.right.panel(index);
            for (row, terms) in self.terms.chunks_exact(self.k).enumerate() {
                visit(row * (self.n / 8) + index, &terms[self.places.clone()], panel);
            }
        }
    }
}

/// Raises each sum's top to the exponents of its products.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
pub fn raise_tops(group: &Group, tops: &mut [Eight]) {
    group.each(
        #[inline(always)]
        |own, terms, panel| {
            let mut most = tops[own];
            for term in terms {
                let exponents = &panel.exponents[term.meets as usize];
                most = from_fn(|at| most[at].max(term.exponent.wrapping_add(exponents[at])));
            }
            tops[own] = most;
        },
    );
}

/// Adds up each sum's products, cut to so many bits below its top.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
pub fn add_terms(group: &Group, kept_bits: i32, tops: &[Eight], totals: &mut [Eight]) {
    group.each(
        #[inline(always)]
        |own, terms, panel| {
            let (units, mut total) = (tops[own].map(|top| top.wrapping_add(2 * POINT - kept_bits)), [0i32; 8]);
            for term in terms {
                let k = term.meets as usize;
                let (mantissas, exponents, signs) = (&panel.mantissas[k], &panel.exponents[k], &panel.signs[k]);
                total = from_fn(|at| {
                    let shift = units[at].wrapping_sub(term.exponent).wrapping_sub(exponents[at]);
                    let cut = term.mantissa.wrapping_mul(mantissas[at]) >> (shift as u32).min(31);
                    let sign = term.sign ^ signs[at];
                    total[at].wrapping_add((cut ^ sign).wrapping_sub(sign))
                });
            }
            totals[own] = total;
        },
    );
}

/// Both steps for eight sums of scaled blocks, whose elements are counts of halves.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
#[inline(never)]
pub fn add_scaled_blocks(
    terms: &[Term],
    halves: &[Eight],
    factors: (&[Term], &[[Eight; 2]]),
    tops: &mut Eight,
    totals: &mut [f64; 8],
) {
    let mut blocks = [[[0; 8]; 2]; 6];
    for (((terms, block), own), [mantissas, exponents]) in
        terms.chunks(16).zip(&mut blocks).zip(factors.0).zip(factors.1)
    {
        let (mut quarters, mut any) = ([0i32; 8], [0; 8]);
        for term in terms {
            let products = halves[term.meets as usize].map(|other| term.mantissa.wrapping_mul(other));
            quarters = from_fn(|at| quarters[at].wrapping_add(products[at]));
            any = from_fn(|at| any[at] | products[at]);
        }
        // A factor has at most three bits of fraction.
        block[0] = from_fn(|at| quarters[at] * ((own.mantissa * mantissas[at]) >> (2 * POINT - 6)));
        block[1] = from_fn(|at| {
            let exponent = own.exponent + exponents[at];
            if any[at] != 0 || is_special(exponent) { exponent } else { ZERO }
        });
        *tops = from_fn(|at| tops[at].max(block[1][at]));
    }
    *totals = [0.0; 8];
    for [mantissas, exponents] in &blocks[..factors.0.len()] {
        *totals = from_fn(|at| {
            let shift = (exponents[at] - tops[at] + Adder::OF_BLOCKS.kept_bits - 8).max(ZERO);
            totals[at] + (f64::from(mantissas[at]) * power_of_two(shift)).trunc()
        });
    }
}
