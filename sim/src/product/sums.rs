//! Adds the products of a whole tile, as an adder would.

use super::{
    adder::{Adder, power_of_two},
    loops::{Group, add_scaled_blocks, add_terms, raise_tops},
    operand::{Eight, Operand, Term, is_special},
};

/// All the sums of a product, row by row.
#[derive(Default)]
pub struct Sums {
    pub values: Vec<f32>,
    /// The largest exponent of each.
    tops: Vec<i32>,
    /// What to add to each, in units of its lowest kept bit.
    totals: Vec<f64>,
    parts: Vec<i32>,
    /// The sums in which an infinity or a NaN takes part.
    specials: Vec<(usize, f32)>,
}

impl Sums {
    #[inline(always)]
    fn begin(&mut self, adder: Adder) {
        let count = self.values.len();
        self.tops.resize(count, 0);
        self.totals.resize(count, 0.0);
        for (top, sum) in self.tops.iter_mut().zip(&self.values) {
            let exponent = ((sum.to_bits() >> 23 & 255) as i32 - 127).max(adder.least_exponent);
            *top = if *sum == 0.0 { adder.floor } else { exponent };
        }
    }

    /// Rounds. `special` gives the sum of the products of a place in which one is not finite.
    #[inline(always)]
    fn finish(&mut self, adder: Adder, special: impl Fn(usize) -> f64) {
        if is_special(self.tops.iter().fold(0, |most, top| most.max(*top))) {
            let places = (0..self.tops.len()).filter(|at| is_special(self.tops[*at]));
            self.specials.extend(places.map(|at| (at, (special(at) + f64::from(self.values[at])) as f32)));
        }
        let [least, most, last_place] = [adder.least_exponent, 128, -adder.fraction_bits].map(power_of_two);
        for ((sum, top), total) in self.values.iter_mut().zip(&self.tops).zip(&self.totals) {
            let total = total + (f64::from(*sum) * power_of_two(adder.kept_bits.wrapping_sub(*top))).trunc();
            let exact = total * power_of_two(top.wrapping_sub(adder.kept_bits));
            let leading = f64::from_bits(exact.to_bits() & 0x7ff << 52);
            let leading = if leading < most { leading } else { most };
            let unit = if leading > least { leading } else { least } * last_place;
            let units = exact * f64::from_bits((0x7fe_u64 << 52).wrapping_sub(unit.to_bits()));
            // Adding zero turns -0 into +0, which is the only zero that a sum can be.
            *sum = if adder.is_half {
                let rounded = (units.round_ties_even() * unit) as f32 + 0.0;
                if rounded.abs() > 65504.0 { rounded * f32::INFINITY } else { rounded }
            } else {
                (units.trunc() * unit) as f32 + 0.0
            };
        }
        self.specials.drain(..).for_each(|(at, sum)| self.values[at] = sum);
    }

    /// Adds the products of B with rows of `k` terms.
    #[inline(always)]
    pub fn add_products(&mut self, adder: Adder, terms: &[Term], k: usize, right: &Operand, n: usize) {
        for first in (0..k).step_by(adder.group) {
            let end = k.min(first + adder.group);
            self.begin(adder);
            raise_tops(&Group { terms, k, places: first..end, right, n }, self.tops.as_chunks_mut().0);
            self.parts.resize(self.tops.len(), 0);
            self.totals.fill(0.0);
            // Sixteen terms fit 32 bits.
            for first in (first..end).step_by(16) {
                let group = Group { terms, k, places: first..end.min(first + 16), right, n };
                add_terms(&group, adder.kept_bits, self.tops.as_chunks().0, self.parts.as_chunks_mut().0);
                self.totals.iter_mut().zip(&self.parts).for_each(|(total, part)| *total += f64::from(*part));
            }
            self.finish(adder, |at| {
                let other = |term: &Term| right.panel(at % n / 8).term(at % 8, term.meets);
                terms[at / n * k..][first..end].iter().map(|term| term.value() * other(term).value()).sum()
            });
        }
    }

    /// The same for blocks of 4-bit floats. `factors` has the scale factors of each row of A, and of each panel.
    #[inline(always)]
    pub fn add_blocks(
        &mut self,
        terms: &[Term],
        k: usize,
        right: &Operand,
        n: usize,
        factors: (&[Term], &[[Eight; 2]]),
    ) {
        let (adder, blocks) = (Adder::OF_BLOCKS, k / Adder::OF_BLOCKS.group);
        self.begin(adder);
        let eights = self.tops.as_chunks_mut().0.iter_mut().zip(self.totals.as_chunks_mut().0);
        for (at, (tops, totals)) in eights.enumerate() {
            let (row, panel) = (at / (n / 8), at % (n / 8));
            let factors = (&factors.0[row * blocks..][..blocks], &factors.1[panel * blocks..][..blocks]);
            add_scaled_blocks(&terms[row * k..][..k], right.panel(panel).mantissas, factors, tops, totals);
        }
        self.finish(adder, |_| f64::NAN);
    }
}
