//! What goes wrong when the optimiser does not know what an op reads and writes.

use super::{Harm, NEIGHBOURS};
use crate::{
    description::{Kind, Node},
    flow::Body,
};
use nvvm_model::{EffectSet, Resource};
use std::rc::Rc;

/// What a write can change. Nothing writes constant memory, and lanes that skip a meeting together miss nothing.
const STATE: [Resource; 8] = [
    Resource::Global,
    Resource::Cluster,
    Resource::Local,
    Resource::Tensor,
    Resource::Barrier,
    Resource::AsyncGroup,
    Resource::Grid,
    Resource::Carry,
];

impl Node {
    fn writes(&self) -> bool {
        STATE.iter().any(|resource| self.effects.writes(*resource)) || self.effects.contains(EffectSet::EXITS)
    }

    /// Whether running it twice differs from running it once, with nothing between.
    fn counts(&self) -> bool {
        let reads = STATE.iter().any(|resource| self.effects.reads(*resource));
        let is_plain_store = self.effects.writes(Resource::Memory) && !self.effects.writes(Resource::Barrier) && !reads;
        self.effects.is_volatile() || (self.writes() && !is_plain_store)
    }

    /// Whether it may change what `reader` reads, if they touch the same object.
    fn may_change(&self, reader: &Self) -> bool {
        STATE.iter().any(|resource| self.effects.writes(*resource) && reader.effects.reads(*resource))
    }

    /// Whether `other` may read or write what this one writes, if they touch the same object.
    fn may_concern(&self, other: &Self) -> bool {
        let touches = |resource: Resource| other.effects.reads(resource) || other.effects.writes(resource);
        STATE.iter().any(|resource| self.effects.writes(*resource) && touches(*resource))
    }
}

impl Body {
    /// What can go wrong here for want of side effects, a memory clobber or a memory guard.
    pub fn memory_harm(&self, node: usize) -> Option<Harm> {
        let own = &self.nodes[node];
        let deleted = (own.told.deletes && own.writes() && self.users[node].is_empty()).then_some(Harm::Deleted);
        let harm = deleted.or_else(|| self.merged(node)).or_else(|| self.hoisted(node)).or_else(|| self.delayed(node));
        let access = || self.crossing(node).or_else(|| self.sinking_load(node)).or_else(|| self.unread_store(node));
        harm.or_else(|| access().map(|access| Harm::Crossed { access }))
    }

    fn may_overlap(&self, first: usize, second: usize) -> bool {
        self.objects[first].zip(self.objects[second]).is_none_or(|(first, second)| first == second)
    }

    fn changes(&self, writer: usize, reader: usize) -> bool {
        self.may_overlap(writer, reader) && self.nodes[writer].may_change(&self.nodes[reader])
    }

    /// The nodes that may write what this one touches, or touch what it writes, whatever the objects.
    fn rivals(&self, node: usize) -> Rc<[usize]> {
        let own = &self.nodes[node];
        self.those(("rivals", own.effects), |other| other.may_change(own) || own.may_concern(other))
    }

    /// The nodes that the optimiser knows may change what this one reads, whatever the objects. It takes an op to write
    /// any memory.
    fn stoppers(&self, reader: usize) -> Rc<[usize]> {
        let own = &self.nodes[reader];
        self.those(("stoppers", own.effects), |other| match other.is_access() {
            true => other.may_change(own),
            false => other.told.ordered && (other.writes() || !other.told.merges_when_near),
        })
    }

    /// Whether one of some [`stoppers`](Self::stoppers) keeps the optimiser from moving `reader` past it.
    fn stop(&self, mut stoppers: impl Iterator<Item = usize>, reader: usize) -> bool {
        stoppers.any(|other| other != reader && (!self.nodes[other].is_access() || self.may_overlap(other, reader)))
    }

    fn merged(&self, node: usize) -> Option<Harm> {
        let own = &self.nodes[node];
        let twin = self.twins[node].filter(|_| own.told.merges_when_near && self.matters(node))?;
        if own.told.keeps_its_block && self.nodes[twin].block != own.block {
            return None;
        }
        if !own.told.merges && self.stop(self.between(&self.stoppers(node), Some(twin), node), node) {
            return None;
        }
        if own.counts() {
            return Some(Harm::Merged { twin, across: None });
        }
        let rivals = self.rivals(node);
        let mut between = self.between(&rivals, Some(twin), node);
        let across = between.find(|other| self.nodes[*other].writes() && self.may_overlap(*other, node))?;
        Some(Harm::Merged { twin, across: Some(across).filter(|_| !own.writes()) })
    }

    fn hoisted(&self, node: usize) -> Option<Harm> {
        let own = &self.nodes[node];
        let header = self.graph.loops(own.block).next().filter(|_| own.told.merges_when_near && self.matters(node))?;
        own.operands.iter().all(|operand| self.is_invariant(*operand, header)).then_some(())?;
        let rivals = self.rivals(node);
        let rival = || self.in_loop(&rivals, header).find(|other| *other != node && self.may_overlap(*other, node));
        let across = if own.counts() { None } else { Some(rival()?).filter(|_| !own.writes()) };
        // Once the loop is unrolled, each but the last of these looks like a dead store.
        let is_overwritten =
            own.effects.writes(Resource::Memory) && !self.stop(self.in_loop(&self.stoppers(node), header), node);
        // Unless it may run where the program would not, it must be certain to run. A barrier may never return.
        let waits =
            self.those(("waits", EffectSet::PURE), |other| other.told.convergent && !other.effects.is_mergeable());
        let mut ends = self.graph.predecessors[header].iter().filter(|end| self.graph.is_in_loop(**end, header));
        let is_certain = ends.all(|end| self.graph.dominates(own.block, *end))
            && !self.in_loop(&waits, header).any(|wait| self.precedes(wait, node));
        let may_leave = !own.told.keeps_its_block && (is_certain || (own.told.sinks && !own.effects.is_convergent()));
        // The copies in an unrolled loop are merged like any twins.
        let runs_once = is_overwritten || (own.told.merges && (may_leave || self.is_counted(header)));
        runs_once.then_some(Harm::Hoisted { across })
    }

    /// Whether constants alone decide how often a loop runs.
    fn is_counted(&self, header: usize) -> bool {
        let is_fixed = |condition: usize| {
            let mut seen = vec![condition];
            for next in 0..NEIGHBOURS {
                let Some(node) = seen.get(next).map(|node| &self.nodes[*node]) else { return true };
                if !node.effects.is_pure() || (node.operands.is_empty() && !node.is_constant()) {
                    break;
                }
                let more = Vec::from_iter(node.operands.iter().copied().filter(|operand| !seen.contains(operand)));
                seen.extend(more);
            }
            false
        };
        let ends = self.graph.predecessors[header].iter().filter(|end| self.graph.is_in_loop(**end, header));
        ends.chain([&header]).filter_map(|block| self.condition(*block)).any(is_fixed)
    }

    fn delayed(&self, node: usize) -> Option<Harm> {
        let told = self.nodes[node].told;
        let rivals = (told.sinks && !told.ordered && !told.convergent).then(|| self.rivals(node))?;
        let mut later = self.after(&rivals, node).iter().copied().take_while(|_| self.step());
        let across = later.find(|other| self.changes(*other, node))?;
        self.sinks_to(node).map(|_| Harm::Delayed { across })
    }

    /// An access after the op that is merged with one before it, or a load that leaves the loop of both.
    fn crossing(&self, node: usize) -> Option<usize> {
        let own = Some(&self.nodes[node]).filter(|own| !own.told.ordered)?;
        let accesses = self.those(("accesses", own.effects), |other| {
            other.is_access() && if other.is_load() { own.may_change(other) } else { other.may_change(own) }
        });
        let onward = self.graph.successors[own.block].iter().flat_map(|block| self.in_block(&accesses, *block));
        let merged = self.after(&accesses, node).iter().chain(onward).take(NEIGHBOURS).find_map(|&access| {
            let first = self.earlier_accesses[access]
                .filter(|first| self.may_overlap(node, access) && self.precedes(*first, node))?;
            // A load takes the earlier value. A store makes an earlier store look dead.
            let lost = if self.nodes[access].is_load() {
                access
            } else {
                Some(first).filter(|_| self.nodes[first].writes())?
            };
            (!self.stop(self.between(&self.stoppers(access), Some(first), access), access)).then_some(lost)
        });
        merged.or_else(|| {
            let header = self.graph.loops(own.block).next()?;
            self.in_loop(&accesses, header).take(NEIGHBOURS).find(|&load| {
                (self.nodes[load].is_load() && self.may_overlap(node, load) && self.matters(load))
                    && self.is_invariant(self.nodes[load].operands[0], header)
                    && !self.stop(self.in_loop(&self.stoppers(load), header), load)
            })
        })
    }

    /// A store to a stack slot that only the op reads, and that so looks dead.
    fn unread_store(&self, node: usize) -> Option<usize> {
        let own = Some(&self.nodes[node]).filter(|own| !own.told.ordered && self.matters(node))?;
        own.operands.iter().filter(|slot| self.nodes[**slot].kind == Kind::Slot).find_map(|slot| {
            let is_store = |user: &usize| {
                matches!(self.nodes[*user].kind, Kind::Store(_)) && self.nodes[*user].operands[0] == *slot
            };
            let users = || self.users[*slot].iter().copied().take_while(|_| self.step());
            let is_unread =
                users().all(|user| !self.nodes[user].told.ordered || (is_store(&user) && self.nodes[user].is_access()));
            users()
                .filter(is_store)
                .find(|store| is_unread && self.changes(*store, node) && self.precedes(*store, node))
        })
    }

    /// A load before the op that the code generator moves down to its users, since it sees no store on the way.
    fn sinking_load(&self, node: usize) -> Option<usize> {
        let is_store =
            |other: &Node| other.told.ordered_in_machine_code && (other.writes() || other.effects.is_volatile());
        let stores = (!self.nodes[node].told.ordered_in_machine_code)
            .then(|| self.those(("stores", EffectSet::PURE), is_store))?;
        self.after(&stores, node).is_empty().then_some(())?;
        let earlier = self.before(&self.lists.effectful, node).iter().rev().copied();
        let mut loads = earlier.take_while(|other| !is_store(&self.nodes[*other])).take(NEIGHBOURS);
        loads.find(|load| self.nodes[*load].is_load() && self.changes(node, *load) && self.sinks_to(*load).is_some())
    }

    fn matters(&self, node: usize) -> bool {
        self.nodes[node].writes() || !self.users[node].is_empty()
    }
}
