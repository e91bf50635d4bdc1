//! Picks a few variants that stand for very many.

use nvvm_model::{op::Variant, support::digest};
use std::collections::{HashMap, HashSet};

/// A few variants that between them give each field each of its values, under each target rule.
pub fn covering(variants: &[Variant]) -> Vec<Variant> {
    let mut seen = HashSet::new();
    let mut adds_a_value = |variant: &&Variant| {
        let needs = variant.needs();
        let values = variant.values.iter().enumerate().map(|(index, value)| (index, value.to_string()));
        let new =
            values.chain([(usize::MAX, String::new())]).filter(|value| seen.insert((needs.clone(), value.clone())));
        new.count() > 0
    };
    variants.iter().filter(&mut adds_a_value).cloned().collect()
}

/// Variants as rows of numbers: one column for each field that a caller sets, and one for the target rule.
pub struct Grid<'a> {
    variants: &'a [Variant],
    rows: Vec<Vec<usize>>,
    /// How many values each column takes.
    widths: Vec<usize>,
}

impl<'a> Grid<'a> {
    pub fn new(variants: &'a [Variant]) -> Self {
        let given =
            variants.first().map_or(0, |first| first.op.fields.iter().filter(|field| !field.is_result()).count());
        let mut numbers: Vec<HashMap<String, usize>> = vec![HashMap::new(); given];
        let mut rules = HashMap::new();
        let mut rows = Vec::new();
        for variant in variants {
            let values = variant.fields().filter(|(field, _)| !field.is_result());
            let mut row = Vec::new();
            for ((_, value), known) in values.zip(&mut numbers) {
                let next = known.len();
                row.push(*known.entry(value.to_string()).or_insert(next));
            }
            let next = rules.len();
            row.push(*rules.entry(variant.needs()).or_insert(next));
            rows.push(row);
        }
        Self { variants, rows, widths: numbers.iter().map(HashMap::len).chain([rules.len()]).collect() }
    }

    /// Variants that between them hold every combination of `strength` columns' values that any variant holds.
    pub fn covering(&self, strength: usize) -> Vec<Variant> {
        let groups = subsets(self.widths.len(), strength.min(self.widths.len()));
        let cell = |group: &[usize], row: &[usize]| {
            group.iter().fold(0, |at, column| at * self.widths[*column] + row[*column])
        };
        let cells_of = |group: &Vec<usize>| vec![false; group.iter().map(|column| self.widths[*column]).product()];
        let mut seen: Vec<Vec<bool>> = groups.iter().map(cells_of).collect();
        // Neighbours in the search's order differ in one field, so each would add little.
        let mut open: Vec<usize> = (0..self.rows.len()).collect();
        open.sort_by_cached_key(|index| digest(index));
        let mut picked = Vec::new();
        // Taking first the variants that add most makes the set several times smaller.
        for wanted in [groups.len().div_ceil(4), groups.len().div_ceil(16), 1] {
            open.retain(|&index| {
                let cells = || groups.iter().map(|group| cell(group, &self.rows[index]));
                let new = cells().zip(&seen).filter(|(cell, seen)| !seen[*cell]).count();
                if new >= wanted {
                    cells().zip(&mut seen).for_each(|(cell, seen)| seen[cell] = true);
                    picked.push(index);
                }
                (1..wanted).contains(&new)
            });
        }
        picked.sort_unstable();
        picked.into_iter().map(|index| self.variants[index].clone()).collect()
    }
}

/// Every way to pick `size` of the numbers below `count`.
fn subsets(count: usize, size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let ending_in = |last: usize| subsets(last, size - 1).into_iter().map(move |rest| [rest, vec![last]].concat());
    (0..count).flat_map(ending_in).collect()
}
