//! Splits the ops between machines.

use std::{cmp::Reverse, str::FromStr};

/// One of several parts, counted from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let shard = parts.filter(|(number, count)| (1..=*count).contains(number));
        shard.map(|(number, count)| Self { number, count }).ok_or("write it like 2/4, for the second part of four")
    }
}

impl Shard {
    /// This part's items, in their order. The costliest are dealt first, each to the part that has least so far.
    pub fn take<T>(self, items: Vec<T>, cost: impl Fn(&T) -> usize) -> Vec<T> {
        let mut order: Vec<(usize, usize)> = items.iter().map(cost).enumerate().collect();
        order.sort_by_key(|(_, cost)| Reverse(*cost));
        let (mut loads, mut owners) = (vec![0; self.count.min(items.len())], vec![0; items.len()]);
        for (index, cost) in order {
            owners[index] = (0..loads.len()).min_by_key(|part| loads[*part]).unwrap_or(0);
            loads[owners[index]] += cost;
        }
        items.into_iter().zip(owners).filter(|(_, owner)| owner + 1 == self.number).map(|(item, _)| item).collect()
    }
}
