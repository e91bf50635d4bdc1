//! Tells which file of a baseline each input is. Triton gives many files one name, and renames their folders.

use super::File;
use std::{cmp::Reverse, collections::HashMap, hash::Hash};

struct Pairing<'f> {
    old: &'f [File],
    new: &'f [File],
    is_taken: Vec<bool>,
    partners: Vec<Option<usize>>,
}

/// For each new file, the old file of the same name that it is, if any. No old file stands for two.
pub fn partners(old: &[File], new: &[File]) -> Vec<Option<usize>> {
    let mut pairing = Pairing { old, new, is_taken: vec![false; old.len()], partners: vec![None; new.len()] };
    pairing.by(|file| Some(&file.path), false);
    // The folder that holds them all may have moved.
    let deepest = old.iter().map(|file| file.path.split('/').count()).max().unwrap_or(0);
    for depth in (2..=deepest).rev() {
        pairing
            .by(|file| Some(Vec::from_iter(file.path.rsplit('/').take(depth))).filter(|end| end.len() == depth), true);
    }
    pairing.by(|file| Some((file.name(), &file.digest)), false);
    pairing.by(|file| Some((file.name(), &file.findings)), false);
    pairing.by_shared_findings();
    pairing.partners
}

impl<'f> Pairing<'f> {
    /// The old and the new files that have no partner yet, in groups that share a key.
    fn groups<K: Eq + Hash>(&self, key: impl Fn(&'f File) -> Option<K>) -> Vec<[Vec<usize>; 2]> {
        let mut groups: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        let old = (0..self.old.len()).filter(|old| !self.is_taken[*old]).map(|old| (0, old, &self.old[old]));
        let new = (0..self.new.len()).filter(|new| self.partners[*new].is_none()).map(|new| (1, new, &self.new[new]));
        for (side, index, file) in old.chain(new) {
            if let Some(key) = key(file) {
                groups.entry(key).or_default()[side].push(index);
            }
        }
        groups.into_values().collect()
    }

    fn by<K: Eq + Hash>(&mut self, key: impl Fn(&'f File) -> Option<K>, only_if_unique: bool) {
        for [old, new] in self.groups(key) {
            if !only_if_unique || (old.len(), new.len()) == (1, 1) {
                old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
            }
        }
    }

    /// The files that have both moved and changed. The likest go first.
    fn by_shared_findings(&mut self) {
        for [old, new] in self.groups(|file| (!file.findings.is_empty()).then(|| file.name())) {
            let shared = |old: usize, new: usize| {
                self.new[new].findings.keys().filter(|found| self.old[old].findings.contains_key(found)).count()
            };
            let pairs = old.iter().flat_map(|old| new.iter().map(|new| (Reverse(shared(*old, *new)), *old, *new)));
            let mut pairs = Vec::from_iter(pairs.filter(|(Reverse(shared), ..)| *shared > 0));
            pairs.sort();
            pairs.into_iter().for_each(|(_, old, new)| self.join(old, new));
        }
    }

    fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.partners[new].is_none() {
            (self.is_taken[old], self.partners[new]) = (true, Some(old));
        }
    }
}
