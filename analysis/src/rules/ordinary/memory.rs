//! The faults in atomics, copies and other accesses.

use super::{Found, Judge, nodes_at, root};
use crate::description::{
    Function, Kind, Node, Site,
    atomic::{Ordering, atom, is_on_chip},
    ordinary::{Fix, Lane, Ordinary},
};
use nvvm_model::{EffectSet, Resource, pipeline::Workaround};
use rustc_hash::FxHashMap;

/// From this size on, LLVM makes a loop of a copy.
const LOOP_BYTES: u64 = 128;
/// A larger value is kept in registers only if it must be.
const REGISTER_BYTES: u64 = 1024;

pub fn faults(judge: &Judge) -> Vec<Found> {
    let mut found = Vec::new();
    for ops in judge.module.ordinary.ops.chunk_by(|first, second| first.0.function == second.0.function) {
        let function = &judge.module.functions[ops[0].0.function];
        found.extend(
            ops.iter().filter_map(|(site, op)| relaxed_atomic(*site, *op).or_else(|| deleted_move(*site, *op))),
        );
        found.extend(wide_copies(function, ops));
        found.extend(cached_loads(function, ops));
    }
    found.extend(hidden_orderings(judge));
    found.extend(stores_before_exits(judge));
    found
}

fn relaxed_atomic(site: Site, op: Ordinary) -> Option<Found> {
    let Ordinary::Update { name, value, address, ordering, is_system_wide } = op else { return None };
    // Any other form becomes a loop that keeps its ordering. `and`, `or` and `xor` of a byte become those of its word.
    let is_widened = matches!((name, value), ("and" | "or" | "xor", Lane::Int(8 | 16)));
    let instruction = atom(name, value, address, ".sys");
    let loses_ordering = ordering > Ordering::Relaxed && (is_widened || instruction.is_some());
    let is_everywhere = !matches!(value, Lane::Half | Lane::BFloat);
    let assembly = instruction.filter(|_| is_system_wide && is_everywhere && !is_on_chip(address));
    let message = match loses_ordering {
        true => "this atomic becomes a relaxed one",
        false => "this atomic has the scope of the system, and gets that of one GPU",
    };
    let found = Found::error(Workaround::RelaxedAtomics, site, message).error_if(loses_ordering);
    (loses_ordering || assembly.is_some()).then(|| found.fixed(Fix::Fences { ordering, assembly }))
}

fn deleted_move(site: Site, op: Ordinary) -> Option<Found> {
    let Ordinary::Move { to, from, bytes } = op else { return None };
    (to != from && bytes.is_none_or(|bytes| bytes >= LOOP_BYTES))
        .then(|| Found::error(Workaround::DeletedMove, site, "this `memmove` is deleted").fixed(Fix::GenericAddresses))
}

fn wide_copies(function: &Function, ops: &[(Site, Ordinary)]) -> Vec<Found> {
    let nodes = &function.nodes;
    let wide = |(site, op): &(Site, Ordinary)| {
        let Ordinary::Copy(bytes @ LOOP_BYTES..) = *op else { return None };
        Some((*site, bytes, site.node?, *nodes[site.node?].operands.get(1)?))
    };
    let stores = Vec::from_iter(ops.iter().filter_map(wide));
    let mut uses = FxHashMap::from_iter(stores.iter().map(|(.., load)| (*load, 0)));
    for operand in nodes.iter().take_while(|_| !stores.is_empty()).flat_map(|node| &node.operands) {
        uses.entry(*operand).and_modify(|count| *count += 1);
    }
    let found = |(site, bytes, store, load): (Site, u64, usize, usize)| {
        let is_crossed = nodes[load].block != nodes[store].block
            || nodes.get(load + 1..store).is_none_or(|between| between.iter().any(|node| !node.effects.is_removable()));
        let message = "the load of this value is moved down to here, and becomes a loop that copies forwards";
        let found = Found::error(Workaround::WideCopy, site, message).error_if(is_crossed);
        if is_crossed || bytes <= REGISTER_BYTES { found.fixed(Fix::SecondUse) } else { found }
    };
    stores.into_iter().filter(|(.., load)| uses[load] == 1).map(found).collect()
}

/// For each `noalias` parameter: the nodes that pass a test, and whose address comes from it.
fn through_noalias(nodes: &[Node], test: impl Fn(&Node) -> bool) -> FxHashMap<usize, Vec<usize>> {
    let mut all = FxHashMap::<usize, Vec<usize>>::default();
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| test(node)) {
        let base = node.operands.first().map(|address| root(nodes, *address));
        let parameter = base.filter(|base| nodes[*base].kind == Kind::Parameter && nodes[*base].is_apart);
        parameter.into_iter().for_each(|parameter| all.entry(parameter).or_default().push(index));
    }
    all
}

fn cached_loads(function: &Function, ops: &[(Site, Ordinary)]) -> Vec<Found> {
    if !function.is_kernel || !ops.iter().any(|(_, op)| matches!(op, Ordinary::Ordered(_))) {
        return Vec::new();
    }
    let (nodes, number) = (&function.nodes, ops[0].0.function);
    let written = through_noalias(nodes, |node| node.effects.writes(Resource::Global));
    let loads = through_noalias(nodes, |node| matches!(node.kind, Kind::Load(_)) && node.effects.is_volatile());
    let found = |(parameter, loads): (usize, Vec<usize>)| {
        let message = "this volatile or atomic load goes through the read-only cache";
        Found::error(Workaround::CachedLoads, Site::at(number, loads[0]), message)
            .fixed_at(Site::whole(number), Fix::DropNoalias(parameter))
    };
    loads.into_iter().filter(|(parameter, _)| !written.contains_key(parameter)).map(found).collect()
}

fn hidden_orderings(judge: &Judge) -> Vec<Found> {
    let functions = &judge.module.functions;
    let hides = |ops: &[(Site, Ordinary)]| {
        let (site, _) = ops.iter().find(|(_, op)| matches!(op, Ordinary::Ordered(how) if *how > Ordering::Relaxed))?;
        let is_told = ops.iter().any(|(_, op)| matches!(op, Ordinary::Clobber))
            || nodes_at(judge, *site).0.iter().any(Node::orders_memory);
        (!is_told && !judge.calls.to[site.function].is_empty()).then_some(*site)
    };
    let by_function = judge.module.ordinary.ops.chunk_by(|first, second| first.0.function == second.0.function);
    let (sites, mut marked) = (Vec::from_iter(by_function.filter_map(hides)), vec![false; functions.len()]);
    sites.iter().for_each(|site| marked[site.function] = true);
    let callers = Vec::from_iter((0..).zip(judge.calls.reaching(marked)).filter_map(|(at, is)| is.then_some(at)));
    let shares = |caller: &usize| {
        functions[*caller].nodes.iter().any(|node| node.is_access() && node.effects.reads(Resource::Shared))
    };
    let (message, is_harmful) =
        ("the callers of this function are not told that it orders memory", callers.iter().any(shares));
    let found = |site| Found::error(Workaround::HiddenOrdering, site, message).error_if(is_harmful).fixed(Fix::Clobber);
    let mut all = Vec::from_iter(sites.into_iter().map(found));
    if let Some(first) = all.first_mut() {
        let promising =
            callers.iter().flat_map(|caller| judge.calls.to[*caller].iter().copied().chain([Site::whole(*caller)]));
        first.fixes.extend(promising.map(|site| (site, Fix::DropPromises)));
    }
    all
}

fn stores_before_exits(judge: &Judge) -> Vec<Found> {
    let exits = |node: &Node| {
        node.kind == Kind::Op && node.known().is_some_and(|known| known.effects.contains(EffectSet::EXITS))
    };
    let mut found = Vec::new();
    for (number, _) in judge.reaching(exits).into_iter().enumerate().filter(|(_, may_exit)| *may_exit) {
        let nodes = &judge.module.functions[number].nodes;
        for (parameter, stores) in through_noalias(nodes, |node| node.is_access() && !node.is_load()) {
            let mut earlier = FxHashMap::default();
            let overwritten = stores.into_iter().find_map(|store| earlier.insert(nodes[store].operands[0], store));
            found.extend(overwritten.map(|store| {
                let message = "this store is deleted, though the thread may exit before it is overwritten";
                Found::error(Workaround::StoreBeforeExit, Site::at(number, store), message)
                    .fixed_at(Site::whole(number), Fix::DropNoalias(parameter))
            }));
        }
    }
    found
}
