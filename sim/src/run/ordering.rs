//! Releases, acquires and fences: how knowledge passes from thread to thread.

use super::{Turn, locate::Located};
use crate::{
    check::{Knowledge, Published},
    lanes::{self, LaneSet},
};
use nvvm_model::does::{Order, Scope};
use std::rc::Rc;

impl Turn<'_, '_> {
    /// Adds all that these lanes know and have done.
    pub(super) fn release_into(&mut self, set: LaneSet, into: &mut Knowledge) {
        if self.world.checks() {
            self.warp.views.of(set).for_each(|view| into.join(&view.known));
            // Lanes that have exited count as having come along with the rest.
            let set = if set & self.warp.live == self.warp.live { LaneSet::MAX } else { set };
            into.ordered.raise(self.agent(None), set, self.warp.time);
            self.warp.time += 1;
        }
    }

    pub(super) fn released(&mut self, set: LaneSet) -> Knowledge {
        let mut all = Knowledge::default();
        self.release_into(set, &mut all);
        all
    }

    /// What a relaxed write by these lanes hands on, within this scope.
    pub(super) fn fenced(&self, set: LaneSet, scope: Scope) -> Knowledge {
        let mut all = Knowledge::default();
        self.warp.views.of(set).for_each(|view| all.join(&view.fenced[Published::reach(scope)]));
        all
    }

    pub(super) fn acquire(&mut self, set: LaneSet, from: &Knowledge) {
        if !from.ordered.is_empty() {
            self.warp.views.change(set, |view| view.known.join(from));
        }
    }

    /// Acquires at once, or at the next fence that reaches so far.
    pub(super) fn acquire_as(&mut self, order: Order, set: LaneSet, from: &Knowledge, reach: usize) {
        if order.acquires() {
            self.acquire(set, from);
        } else if !from.ordered.is_empty() {
            self.warp.views.change(set, |view| view.seen[reach].join(from));
        }
    }

    pub(super) fn fence(&mut self, order: Order, scope: Scope) {
        let reach = Published::reach(scope);
        if self.world.checks() && order.acquires() {
            self.warp.views.change(self.lanes, |view| {
                view.seen[..=reach].iter_mut().for_each(|seen| view.known.join(&std::mem::take(seen)))
            });
        }
        if self.world.checks() && order.releases() {
            let all = self.released(self.lanes);
            self.warp.views.change(self.lanes, |view| view.fenced[..=reach].fill(all.clone()));
        }
    }

    /// Kernels put a barrier between a fence and the atomic that it serves, which another thread then runs. The
    /// memory model wants both in one thread, but GPUs do not. So a barrier hands on each half of such a pair.
    pub(super) fn pool_fences(&self, set: LaneSet, pool: &mut [[Knowledge; 3]; 2]) {
        for view in self.warp.views.of(set) {
            pool.as_flattened_mut()
                .iter_mut()
                .zip(view.fenced.iter().chain(&view.seen))
                .for_each(|(all, own)| all.join(own));
        }
    }

    pub(super) fn adopt_fences(&mut self, pool: &[[Knowledge; 3]; 2]) {
        if pool.as_flattened().iter().any(|part| !part.ordered.is_empty()) {
            self.warp.views.change(self.lanes, |view| {
                view.fenced
                    .iter_mut()
                    .chain(&mut view.seen)
                    .zip(pool.as_flattened())
                    .for_each(|(own, all)| own.join(all));
            });
        }
    }

    pub(super) fn proxy_fence(&mut self) {
        let all = self.released(self.lanes).ordered;
        self.warp.views.change(self.lanes, |view| view.known.proxied.join(&all));
    }

    /// How far apart this block and another are, as a place in the arrays that go by reach.
    fn reach_to(&self, block: u32) -> usize {
        let (own, size) = (self.block_number(), self.world.machine.shape.blocks_in_cluster());
        usize::from(own != block) + usize::from(own / size != block / size)
    }

    /// The lanes, grouped by what is published at their addresses. Neighbouring addresses tend to share it.
    fn published(&mut self, at: &Located) -> Vec<(Option<Rc<Published>>, LaneSet)> {
        let mut groups: Vec<(Option<Rc<Published>>, LaneSet)> = Vec::new();
        for lane in lanes::each(self.lanes) {
            let own = self.world.region(at.areas[lane]).published.get(&at.offsets[lane]);
            match groups.iter_mut().find(|(known, _)| known.as_ref().map(Rc::as_ptr) == own.map(Rc::as_ptr)) {
                Some((_, set)) => *set |= 1 << lane,
                None => groups.push((own.cloned(), 1 << lane)),
            }
        }
        groups
    }

    /// A strong read. If its scope is too narrow, that shows as a race on its own address.
    pub(super) fn acquire_at(&mut self, at: &Located, order: Order) {
        for (published, set) in self.published(at) {
            if let Some(published) = published {
                let reach = self.reach_to(published.block);
                self.acquire_as(order, set, &published.by_reach[reach], reach);
            }
        }
    }

    /// A strong write. An update passes on what the write before it released.
    pub(super) fn release_at(&mut self, at: &Located, order: Order, is_update: bool) {
        let own = if order.releases() {
            let all = self.released(self.lanes);
            [all.clone(), all.clone(), all]
        } else {
            [Scope::Block, Scope::Cluster, Scope::Device].map(|scope| self.fenced(self.lanes, scope))
        };
        let block = self.block_number();
        for (earlier, set) in self.published(at) {
            if own[0].ordered.is_empty() && earlier.as_ref().is_none_or(|earlier| is_update || earlier.block == block) {
                continue;
            }
            let mut by_reach = own.clone();
            if let Some(earlier) = earlier.filter(|earlier| is_update || earlier.block == block) {
                let nearest = self.reach_to(earlier.block);
                for reach in 0..by_reach.len() {
                    let is_as_before = reach > 0 && (order.releases() && reach <= nearest);
                    by_reach[reach] = if is_as_before { by_reach[reach - 1].clone() } else { own[reach].clone() };
                    by_reach[reach].join(&earlier.by_reach[reach.max(nearest)]);
                }
            }
            let new = Rc::new(Published { block, by_reach });
            for lane in lanes::each(set) {
                self.world.region(at.areas[lane]).published.insert(at.offsets[lane], new.clone());
            }
        }
    }
}
