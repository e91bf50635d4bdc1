//! What threads know, and what they hand on when they release.

use super::Clock;
use crate::lanes::LaneSet;
use nvvm_model::does::Scope;

#[derive(Clone, Default)]
pub struct Knowledge {
    /// What happens before.
    pub ordered: Clock,
    /// The part of that which has passed a proxy fence on its way.
    pub proxied: Clock,
}

/// What a reader of one address acquires.
#[derive(Clone, Default)]
pub struct Published {
    /// The block of the last writer.
    pub block: u32,
    /// For a reader in that block, in its cluster, and anywhere.
    pub by_reach: [Knowledge; 3],
}

/// What some lanes of a warp all know.
#[derive(Clone, Default)]
pub struct View {
    pub lanes: LaneSet,
    pub known: Knowledge,
    /// What a relaxed write releases, by reach: all that was known at the last fence of such a scope.
    pub fenced: [Knowledge; 3],
    /// What relaxed reads have seen, and a fence of such a scope will acquire.
    pub seen: [Knowledge; 3],
}

/// Usually one view serves a whole warp.
pub struct Views(Vec<View>);

impl Knowledge {
    pub fn join(&mut self, other: &Self) {
        self.ordered.join(&other.ordered);
        self.proxied.join(&other.proxied);
    }

    fn is_same(&self, other: &Self) -> bool {
        self.ordered.is_same(&other.ordered) && self.proxied.is_same(&other.proxied)
    }
}

impl Published {
    /// A scope's place in the arrays that go by reach.
    pub fn reach(scope: Scope) -> usize {
        (scope as usize).min(2)
    }
}

impl View {
    fn parts(&self) -> impl Iterator<Item = &Knowledge> {
        [&self.known].into_iter().chain(&self.fenced).chain(&self.seen)
    }
}

impl Views {
    pub fn new(lanes: LaneSet) -> Self {
        Self(vec![View { lanes, ..View::default() }])
    }

    pub fn of(&self, lanes: LaneSet) -> impl Iterator<Item = &View> {
        self.0.iter().filter(move |view| view.lanes & lanes != 0)
    }

    /// All that any of these lanes knows.
    pub fn known(&self, lanes: LaneSet) -> Knowledge {
        let mut all = Knowledge::default();
        self.of(lanes).for_each(|view| all.join(&view.known));
        all
    }

    /// Changes the views of these lanes alone.
    pub fn change(&mut self, lanes: LaneSet, mut change: impl FnMut(&mut View)) {
        for index in 0..self.0.len() {
            let view = &mut self.0[index];
            if view.lanes & lanes != 0 {
                let rest = (view.lanes & !lanes != 0).then(|| View { lanes: view.lanes & !lanes, ..view.clone() });
                view.lanes &= lanes;
                change(view);
                self.0.extend(rest);
            }
        }
        for later in (1..self.0.len()).rev() {
            let is_same = |view: &View| view.parts().zip(self.0[later].parts()).all(|(a, b)| a.is_same(b));
            if let Some(earlier) = self.0[..later].iter().position(is_same) {
                self.0[earlier].lanes |= self.0.swap_remove(later).lanes;
            }
        }
    }
}
