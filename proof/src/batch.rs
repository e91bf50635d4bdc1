//! Runs many items through a tool at once, on every core, and finds the ones that fail.

use nvvm_model::{Result, Target, support::parallel};
use std::collections::BTreeMap;

/// How much IR goes into one tool run. ptxas slows down on much more.
const BATCH_BYTES: usize = 400_000;

pub const ENTRY: &str = ".visible .entry ";

/// Cuts `text` in front of each `start`. The first piece is what comes before any.
pub fn pieces<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    let cuts: Vec<usize> =
        [0].into_iter().chain(text.match_indices(start).map(|(at, _)| at)).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

/// Gives `attempt` batches of items that share a target. A batch that fails is halved until each
/// failure belongs to one item, so a tool that crashes costs only the item that crashed it.
pub fn run<T: Sync, R: Send>(
    items: &[T],
    target_and_size: impl Fn(&T) -> (Target, usize),
    progress: &(dyn Fn(usize) + Sync),
    attempt: impl Fn(Target, &[&T]) -> Result<Vec<R>> + Sync,
) -> Vec<Result<R>> {
    let mut batches: Vec<(Target, Vec<usize>)> = Vec::new();
    let mut open: BTreeMap<Target, (usize, usize)> = BTreeMap::new();
    for (index, (target, size)) in items.iter().map(target_and_size).enumerate() {
        if open.get(&target).is_none_or(|(_, bytes)| *bytes >= BATCH_BYTES) {
            open.insert(target, (batches.len(), 0));
            batches.push((target, Vec::new()));
        }
        if let Some((batch, bytes)) = open.get_mut(&target) {
            *bytes += size;
            batches[*batch].1.push(index);
        }
    }
    let outcomes = parallel(&batches, |(target, indices)| {
        let batch: Vec<&T> = indices.iter().map(|index| &items[*index]).collect();
        let outcomes = bisect(&batch, &|batch| attempt(*target, batch));
        progress(batch.len());
        outcomes
    });
    let mut done: Vec<(usize, Result<R>)> = batches
        .into_iter()
        .zip(outcomes)
        .flat_map(|((_, indices), outcomes)| indices.into_iter().zip(outcomes))
        .collect();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

fn bisect<T, R>(items: &[T], attempt: &dyn Fn(&[T]) -> Result<Vec<R>>) -> Vec<Result<R>> {
    match attempt(items) {
        Ok(results) => results.into_iter().map(Ok).collect(),
        Err(error) if items.len() == 1 => vec![Err(error)],
        Err(_) => items.chunks(items.len().div_ceil(2)).flat_map(|half| bisect(half, attempt)).collect(),
    }
}
