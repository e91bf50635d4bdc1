//! What is known, at one place in the code, of the values that hold asynchronous results.

use super::parts::Parts;
use rustc_hash::FxHashMap;

/// A value that holds a result on some path to here, and has not passed through the result's wait.
/// Each flag says what is true on at least one path.
#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    /// The number of the op that started the result.
    pub source: usize,
    pub parts: Parts,
    /// The wait has run since the result started.
    pub waited: bool,
    /// It holds something else.
    pub other: bool,
    /// It has passed through empty assembly after the wait, which is as good as passing through the wait.
    pub pinned: bool,
}

impl Held {
    /// Both in one value.
    pub fn and(self, more: Self) -> Self {
        Self {
            source: self.source,
            parts: self.parts | more.parts,
            waited: self.waited || more.waited,
            other: self.other || more.other,
            pinned: self.pinned || more.pinned,
        }
    }

    /// One or the other, by the path taken.
    pub fn either(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let differ = first.map(|held| held.parts) != second.map(|held| held.parts);
        first.into_iter().chain(second).reduce(Self::and).map(|held| Self { other: held.other || differ, ..held })
    }
}

/// By the value's id.
#[derive(Clone, Default)]
pub struct State(pub FxHashMap<usize, Held>);

impl State {
    pub fn set(&mut self, value: usize, held: Option<Held>) {
        match held.filter(|held| held.parts != 0) {
            Some(held) => self.0.insert(value, held),
            None => self.0.remove(&value),
        };
    }

    /// Adds what is known on another path to the same place. True if that changed anything.
    pub fn join(&mut self, path: &Self) -> bool {
        let mut changed = false;
        let values: Vec<usize> = self.0.keys().chain(path.0.keys()).copied().collect();
        let joined: Vec<Option<Held>> =
            values.iter().map(|value| Held::either(self.0.get(value).copied(), path.0.get(value).copied())).collect();
        for (value, held) in values.into_iter().zip(joined) {
            changed |= self.0.get(&value).copied() != held;
            self.set(value, held);
        }
        changed
    }
}
