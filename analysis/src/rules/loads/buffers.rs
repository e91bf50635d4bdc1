//! What may write the memory that a load reads, and what comes of a promise that hides it.

use crate::{
    description::{Kind, Node},
    flow::Body,
    rules::Judge,
};
use nvvm_model::{EffectSet, Resource};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How far back the workings of two addresses are compared.
const STEM_DEPTH: usize = 6;
/// How many of the stores to one buffer are tried for a harm.
const MAX_STORES: usize = 64;

/// A way in which the IR says that nothing else writes what a load reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Promise {
    Invariant,
    /// A `noalias` parameter, by its node. That of an inlined helper holds only from there on.
    Parameter(usize),
    /// What such a parameter leaves on a load when LLVM inlines it. It holds only against the ops that name its scope.
    Scopes,
}

pub fn is_invariant(node: &Node) -> bool {
    node.marks.as_ref().is_some_and(|marks| marks.invariant) || node.effects.contains(EffectSet::INVARIANT)
}

/// Some waits and barriers, with one that may run before each block.
struct Orderings(Rc<[usize]>, Vec<Option<usize>>);

pub struct Buffers<'b> {
    body: &'b Body,
    /// What may write each buffer, by its root.
    stores: FxHashMap<usize, Vec<usize>>,
    /// Those that wait for another grid, and then all.
    orderings: [Orderings; 2],
}

impl<'b> Buffers<'b> {
    pub fn new(body: &'b Body) -> Self {
        let mut stores = FxHashMap::<usize, Vec<usize>>::default();
        for &index in body.lists.effectful.iter().filter(|node| body.nodes[**node].effects.writes(Resource::Memory)) {
            let node = &body.nodes[index];
            let addresses = if matches!(node.kind, Kind::Store(_) | Kind::Atomic) { 1 } else { usize::MAX };
            for &address in node.operands.iter().take(addresses) {
                let root = &body.nodes[body.roots[address]];
                let memory = root.space.filter(|own| *own != Resource::Memory || root.kind != Kind::Parameter);
                if addresses == 1 || node.effects.writes(memory.unwrap_or(Resource::Global)) {
                    stores.entry(body.roots[address]).or_default().push(index);
                }
            }
        }
        let orderings = [EffectSet::reading(Resource::Grid), EffectSet::PURE].map(|least| {
            let all = body.those(("orderings", least), |node| node.orders_memory() && node.effects.contains(least));
            let lasts = body.last_before(&all);
            Orderings(all, lasts)
        });
        Self { body, stores, orderings }
    }

    fn stores(&self, load: usize) -> &[usize] {
        self.stores.get(&self.body.roots[self.body.nodes[load].operands[0]]).map_or(&[], Vec::as_slice)
    }

    /// The ops after which a load may have to see new contents. Only another grid can have written them, or another
    /// thread of this one, and that only if the threads do not each keep to one address of their own.
    fn orderings(&self, load: usize) -> &Orderings {
        let (body, address) = (self.body, self.body.address(load));
        let is_own = |store: &usize| {
            body.varies[address] && body.nodes[*store].used.is_none() && body.address(*store) == address
        };
        &self.orderings[usize::from(!self.stores(load).iter().all(|store| is_own(store) && body.step()))]
    }

    /// The first op between two nodes that a promise hides from a load.
    fn crossed(&self, promise: Promise, first: Option<usize>, load: usize) -> Option<usize> {
        let (body, marks) = (self.body, &self.body.nodes[load].marks);
        let excludes = |node: &usize| {
            let both = marks.as_ref().zip(body.nodes[*node].marks.as_ref());
            both.is_some_and(|(own, other)| own.scopes.iter().any(|scope| other.excluded.contains(scope)))
        };
        body.between(&self.orderings(load).0, first, load).find(|node| promise != Promise::Scopes || excludes(node))
    }

    /// The promises of a load that an op before it breaks, each with that op.
    pub fn broken_promises(&self, load: usize) -> Vec<(Promise, usize)> {
        let (body, node) = (self.body, &self.body.nodes[load]);
        // No other thread can write a stack slot.
        let is_shared = node.effects.reads(Resource::Global) || node.effects.reads(Resource::Shared);
        if node.operands.is_empty() || !((node.is_load() && is_shared) || node.effects.contains(EffectSet::INVARIANT)) {
            return Vec::new();
        }
        let base = |own: &usize| {
            matches!(body.nodes[*own].kind, Kind::Offset(_) | Kind::Cast).then(|| body.nodes[*own].operands[0])
        };
        let bases =
            std::iter::successors(Some(node.operands[0]).filter(|_| node.is_load()), base).take_while(|_| body.step());
        let parameters = bases.filter(|own| body.nodes[*own].is_apart && !body.nodes[*own].is_constant());
        let scopes = node.marks.as_ref().filter(|marks| !marks.scopes.is_empty()).map(|_| Promise::Scopes);
        let promises =
            is_invariant(node).then_some(Promise::Invariant).into_iter().chain(parameters.map(Promise::Parameter));
        let broken = promises.chain(scopes).filter_map(|promise| {
            let Orderings(all, lasts) = self.orderings(load);
            let nearest = body.before(all, load).last().copied().or(lasts[node.block])?;
            let since = match promise {
                Promise::Parameter(own) if body.nodes[own].kind != Kind::Parameter => Some(own),
                Promise::Scopes => None,
                _ => return Some((promise, nearest)),
            };
            Some((promise, self.crossed(promise, since, load).or(body.is_exhausted().then_some(nearest))?))
        });
        broken.collect()
    }

    pub fn harm(&self, judge: &Judge, load: usize, promise: Promise, crossed: usize) -> Option<String> {
        let (body, stores, address) = (self.body, self.stores(load), self.body.address(load));
        let name = |node: usize| judge.name(&body.nodes[node]);
        let is_covered = |first: usize| !matches!(promise, Promise::Parameter(own) if !body.precedes(own, first));
        let is_hidden = |first: usize| is_covered(first) && self.crossed(promise, Some(first), load).is_some();
        // LLVM sees another thread's store as this thread's own. It looks past it if it can tell the addresses apart, or
        // if only some threads store to the one address.
        let is_overlooked = |store: usize| match body.address(store) == address {
            _ if !body.nodes[store].is_access() => false,
            true => !body.varies[address],
            false => stems(body, body.address(store), STEM_DEPTH) == stems(body, address, STEM_DEPTH),
        };
        let is_certain = promise == Promise::Invariant || body.nodes[crossed].effects.reads(Resource::Grid);
        let earlier = body.earlier_accesses[load].or(body.twins[load].filter(|_| body.nodes[load].told.merges));
        let merged = earlier.filter(|earlier| {
            let mut between = body.between(stores, Some(*earlier), load).peekable();
            is_hidden(*earlier) && (is_certain || (between.peek().is_some() && between.all(is_overlooked)))
        });
        if let Some(earlier) = merged {
            return Some(format!("it can take the value of {}", name(earlier)));
        }
        let leaves = |header: usize| {
            let is_whole_loop =
                !matches!(promise, Promise::Parameter(own) if body.graph.is_in_loop(body.nodes[own].block, header));
            is_whole_loop
                && body.in_loop(&self.orderings(load).0, header).next().is_some()
                && body.is_invariant(address, header)
        };
        let may_move = (body.nodes[load].is_load() || body.nodes[load].told.merges)
            && (stores.is_empty() || promise == Promise::Invariant);
        if may_move && body.graph.loops(body.nodes[load].block).next().is_some_and(leaves) {
            return Some("it can run just once for its whole loop".into());
        }
        // LLVM tells the load's address from a store's, and so sees no reader of that before the next.
        let overwritten = |later: &usize| {
            let first = body.earlier_accesses[*later]
                .filter(|first| !body.nodes[*first].is_load() && body.precedes(*first, load))?;
            (body.address(first) != address && is_overlooked(first) && body.precedes(load, *later) && is_hidden(first))
                .then_some(first)
        };
        let lost =
            stores[stores.partition_point(|store| *store < load)..].iter().take(MAX_STORES).find_map(overwritten);
        lost.map(|store| format!("{} can be dropped", name(store))).or_else(|| judge.worded(body, load, None))
    }
}

/// The values that an address is worked out from, without the constants.
fn stems(body: &Body, node: usize, depth: usize) -> Vec<usize> {
    let own = &body.nodes[node];
    match own.kind {
        Kind::Constant(_) => Vec::new(),
        _ if own.kind != Kind::Phi && depth > 0 && own.effects.is_pure() && (1..=3).contains(&own.operands.len()) => {
            own.operands.iter().flat_map(|operand| stems(body, body.values[*operand], depth - 1)).collect()
        }
        _ => vec![node],
    }
}
