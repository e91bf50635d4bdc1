//! What goes wrong when the optimiser does not know what an op reads and writes.

use super::{Body, Harm, Kind, Node, body::REACH};
use crate::effects::{EffectSet, Resource};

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

/// How many of the accesses round an op are tried.
const NEIGHBOURS: usize = 32;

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

    /// Whether it may change what `reader` reads.
    pub fn changes(&self, reader: &Self) -> bool {
        let are_apart = self.object.zip(reader.object).is_some_and(|(own, other)| own != other);
        !are_apart && STATE.iter().any(|resource| self.effects.writes(*resource) && reader.effects.reads(*resource))
    }

    /// Whether `other` may read or write what this one writes.
    fn concerns(&self, other: &Self) -> bool {
        let are_apart = self.object.zip(other.object).is_some_and(|(own, other)| own != other);
        let touches = |resource: Resource| other.effects.reads(resource) || other.effects.writes(resource);
        !are_apart && STATE.iter().any(|resource| self.effects.writes(*resource) && touches(*resource))
    }

    fn is_load(&self) -> bool {
        self.kind == Kind::Access && !self.writes()
    }

    /// Whether the optimiser knows that it may change what `reader` reads. It takes an op to write any memory.
    fn stops(&self, reader: &Self) -> bool {
        match self.kind {
            Kind::Access => self.changes(reader),
            _ => self.told.ordered && !self.told.merges_when_near,
        }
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

    fn merged(&self, node: usize) -> Option<Harm> {
        let own = &self.nodes[node];
        let twin = self.twin(node).filter(|_| own.told.merges_when_near && self.matters(node))?;
        if own.told.keeps_its_block && self.nodes[twin].block != own.block {
            return None;
        }
        let mut between = self.between(Some(twin), node).map(|other| (other, &self.nodes[other]));
        if !own.told.merges && self.between(Some(twin), node).any(|other| self.nodes[other].stops(own)) {
            return None;
        }
        if own.counts() {
            return Some(Harm::Merged { twin, across: None });
        }
        let (across, _) = between.find(|(_, other)| other.changes(own) || (other.writes() && own.concerns(other)))?;
        Some(Harm::Merged { twin, across: Some(across).filter(|_| !own.writes()) })
    }

    fn hoisted(&self, node: usize) -> Option<Harm> {
        let own = &self.nodes[node];
        let header = self.graph.loops(own.block).next().filter(|_| own.told.merges_when_near && self.matters(node))?;
        let mut others = self.in_loop.get(&header)?.iter().take(REACH).copied().filter(|other| *other != node);
        // Once the loop is unrolled, each but the last of these looks like a dead store.
        let is_overwritten = !own.told.ordered
            && own.effects.writes(Resource::Memory)
            && others.clone().all(|other| !self.nodes[other].stops(own));
        // Unless it may run where the program would not, it must be certain to run. A barrier may never return.
        let is_wait = |other: usize| self.nodes[other].told.convergent && !self.nodes[other].effects.is_mergeable();
        let mut ends = self.graph.predecessors[header].iter().filter(|end| self.graph.is_in_loop(**end, header));
        let is_certain = ends.all(|end| self.graph.dominates(own.block, *end))
            && !others.clone().any(|other| is_wait(other) && self.precedes(other, node));
        let may_leave = !own.told.keeps_its_block && (is_certain || (own.told.sinks && !own.effects.is_convergent()));
        // The copies in an unrolled loop are merged like any twins.
        let runs_once = is_overwritten || (own.told.merges && (may_leave || self.is_counted(header)));
        if !runs_once || !own.operands.iter().all(|operand| self.is_invariant(*operand, header)) {
            None
        } else if own.counts() || others.clone().any(|other| own.concerns(&self.nodes[other])) {
            Some(Harm::Hoisted { across: None })
        } else {
            others.find(|other| self.nodes[*other].changes(own)).map(|write| Harm::Hoisted { across: Some(write) })
        }
    }

    /// Whether constants alone decide how often a loop runs.
    fn is_counted(&self, header: usize) -> bool {
        let is_fixed = |condition: usize| {
            let mut seen = vec![condition];
            for next in 0..NEIGHBOURS {
                let Some(node) = seen.get(next).map(|node| &self.nodes[*node]) else { return true };
                if !node.effects.is_pure() || (node.operands.is_empty() && node.kind != Kind::Constant) {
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
        let own = &self.nodes[node];
        let may_sink = own.told.sinks && !own.told.ordered && !own.told.convergent;
        let across = self.rest_of_block(node).filter(|_| may_sink).find(|other| self.nodes[*other].changes(own))?;
        self.sinks_to(node).map(|_| Harm::Delayed { across })
    }

    /// An access after the op that is merged with one before it, or a load that leaves the loop of both.
    fn crossing(&self, node: usize) -> Option<usize> {
        let own = Some(&self.nodes[node]).filter(|own| !own.told.ordered)?;
        let is_clear = |first: usize, access: usize| {
            let mut between = self.between(Some(first), access);
            between.all(|other| !self.nodes[other].stops(&self.nodes[access]))
        };
        let onward = self.graph.successors[own.block].iter().flat_map(|block| self.effectful[*block].iter().copied());
        let mut later = self.rest_of_block(node).chain(onward).take(NEIGHBOURS);
        let merged = later.find_map(|access| {
            let other = Some(&self.nodes[access]).filter(|other| other.kind == Kind::Access)?;
            let is_involved = if other.is_load() { own.changes(other) } else { other.changes(own) };
            let first =
                is_involved.then(|| self.earlier_access(access))?.filter(|first| self.precedes(*first, node))?;
            // A load takes the earlier value. A store makes an earlier store look dead.
            let lost = if other.is_load() { Some(access) } else { Some(first).filter(|_| self.nodes[first].writes()) };
            lost.filter(|_| is_clear(first, access))
        });
        merged.or_else(|| {
            let header = self.graph.loops(own.block).next()?;
            let others = self.in_loop.get(&header).filter(|others| others.len() <= NEIGHBOURS)?;
            others.iter().copied().find(|access| {
                let load = &self.nodes[*access];
                (load.is_load() && own.changes(load) && self.matters(*access))
                    && load.operands.iter().all(|address| self.is_invariant(*address, header))
                    && others.iter().all(|other| !self.nodes[*other].stops(load))
            })
        })
    }

    /// A store to a stack slot that only the op reads, and that so looks dead.
    fn unread_store(&self, node: usize) -> Option<usize> {
        let own = Some(&self.nodes[node]).filter(|own| !own.told.ordered && self.matters(node))?;
        self.between(None, node).take(NEIGHBOURS).find(|store| {
            let (store, slot) = (&self.nodes[*store], self.nodes[*store].operands.first().copied());
            let is_blind = |user: &usize| {
                let user = &self.nodes[*user];
                !user.told.ordered
                    || (user.kind == Kind::Access && user.writes() && user.operands.first() == slot.as_ref())
            };
            (store.kind == Kind::Access && store.changes(own))
                && slot.is_some_and(|slot| {
                    let is_stack_slot =
                        self.nodes[slot].kind == Kind::Free && store.effects == EffectSet::writing(Resource::Local);
                    is_stack_slot && own.operands.contains(&slot) && self.users[slot].iter().take(REACH).all(is_blind)
                })
        })
    }

    /// A load before the op that the code generator moves down to its users, since it sees no store on the way.
    fn sinking_load(&self, node: usize) -> Option<usize> {
        let own = Some(&self.nodes[node]).filter(|own| !own.told.ordered_in_machine_code)?;
        let is_store = |other: &usize| {
            let other = &self.nodes[*other];
            other.told.ordered_in_machine_code && (other.writes() || other.effects.is_volatile())
        };
        if self.rest_of_block(node).any(|other| is_store(&other)) {
            return None;
        }
        let block = &self.effectful[own.block];
        let earlier = block[..block.partition_point(|other| *other < node)].iter().rev().copied();
        let mut loads = earlier.take_while(|other| !is_store(other)).take(NEIGHBOURS);
        loads.find(|load| {
            self.nodes[*load].is_load() && own.changes(&self.nodes[*load]) && self.sinks_to(*load).is_some()
        })
    }

    fn matters(&self, node: usize) -> bool {
        self.nodes[node].writes() || !self.users[node].is_empty()
    }

    pub(super) fn rest_of_block(&self, node: usize) -> impl Iterator<Item = usize> {
        let block = &self.effectful[self.nodes[node].block];
        block[block.partition_point(|other| *other <= node)..].iter().copied().take(REACH)
    }
}
