//! Finds loads that `noalias` or `!invariant.load` lets LLVM move across a wait or a barrier.

use super::{
    describe::Described,
    harden::Repair,
    load_promises::{INVARIANT, Promises, wording},
    nodes::root,
    survey::Survey,
};
use crate::{
    ffi::llvm::Opcode,
    passes::api::{Finding, FindingKind},
};
use nvvm_model::{
    EffectSet, Resource,
    hazard::{Body, Kind},
};
use rustc_hash::FxHashMap;

const STEM_DEPTH: usize = 6;

/// How many of the stores to one buffer are tried.
const MAX_STORES: usize = 64;

fn orders_memory(effects: EffectSet) -> bool {
    effects.contains(EffectSet::writing(Resource::Memory))
}

/// The values that an address is worked out from, without the constants.
fn stems(body: &Body, node: usize, depth: usize) -> Vec<usize> {
    let own = &body.nodes[node];
    match own.kind {
        Kind::Constant => Vec::new(),
        Kind::Op | Kind::Free if depth > 0 && own.effects.is_pure() && (1..=3).contains(&own.operands.len()) => {
            own.operands.iter().flat_map(|operand| stems(body, *operand, depth - 1)).collect()
        }
        _ => vec![node],
    }
}

/// A quick test that most modules fail.
pub fn may_be_stale(survey: &Survey) -> bool {
    survey.calls.iter().any(|(_, call)| orders_memory(call.callee.effects()))
        && (survey.text.source.contains("noalias") || survey.text.source.contains(INVARIANT))
}

pub fn findings(survey: &Survey, described: &Described) -> Vec<(Finding, Option<Repair>)> {
    let (body, function) = (&described.body, described.function);
    let instruction = |node: usize| described.origins[node].value.instruction();
    let address = |node: usize| body.nodes[node].operands[0];
    let base = |node: usize| root(described.origins[address(node)].value);
    let is_ordering =
        |node: &usize| described.origins[*node].callee.is_some() && orders_memory(body.nodes[*node].effects);
    let accesses = |opcode: Opcode| {
        (0..body.nodes.len()).filter(move |node| instruction(*node).is_some_and(|own| own.opcode() == opcode))
    };
    if !(0..body.nodes.len()).any(|node| is_ordering(&node)) {
        return Vec::new();
    }
    let mut stores = FxHashMap::<_, Vec<usize>>::default();
    for store in
        accesses(Opcode::Store).chain(accesses(Opcode::Atomic)).filter(|store| !body.nodes[*store].operands.is_empty())
    {
        stores.entry(base(store)).or_default().push(store);
    }
    let mut found: Vec<(Finding, Option<Repair>)> = Vec::new();
    for load in accesses(Opcode::Load).filter(|load| body.nodes[*load].kind == Kind::Access) {
        let site = described.origins[load].site;
        let promises = Promises::of(survey, described, load);
        if promises.repairs(true).next().is_none() {
            continue;
        }
        // Only another grid, or another thread of this one, can have written it in the meantime.
        let own = stores.get(&base(load)).map_or(&[][..], Vec::as_slice);
        let is_shared =
            own.iter().take(MAX_STORES).any(|store| address(*store) != address(load) || !body.varies(address(load)));
        let brings_writes = |node: &usize| {
            is_ordering(node)
                && (is_shared || body.nodes[*node].effects.reads(Resource::Grid))
                && (promises.covers_every_op() || promises.scope_excludes(*node))
        };
        let Some(crossed) = body.between(None, load).find(brings_writes) else { continue };
        let earlier = body
            .earlier_access(load)
            .filter(|earlier| body.between(Some(*earlier), load).any(|node| brings_writes(&node)));
        // Another thread's store matters only between the two accesses. LLVM sees it as this thread's own, and
        // looks past it if it can tell the addresses apart, or if only some threads store to the one address.
        let is_overlooked = |store: &usize| match address(*store) == address(load) {
            true => !body.varies(address(load)),
            false => stems(body, address(*store), STEM_DEPTH) == stems(body, address(load), STEM_DEPTH),
        };
        let is_certain = promises.is_invariant() || body.nodes[crossed].effects.reads(Resource::Grid);
        let earlier = earlier.filter(|earlier| {
            let mut stores = body.between(Some(*earlier), load).filter(|node| own.contains(node)).peekable();
            is_certain || (stores.peek().is_some() && stores.all(|store| is_overlooked(&store)))
        });
        let is_hoisted = body.graph.loops(body.nodes[load].block).next().is_some_and(|header| {
            body.graph.is_in_loop(body.nodes[crossed].block, header)
                && body.is_invariant(address(load), header)
                && (own.is_empty() || promises.is_invariant())
        });
        let harm = earlier.map(|earlier| format!("it can take the value of {}", described.name(survey, earlier)));
        let harm = harm.or_else(|| is_hoisted.then(|| "it can run just once for its whole loop".into()));
        // LLVM tells the load's address from the store's, and so sees no reader of it before the next.
        let overwritten = |later: &usize| {
            let first =
                body.earlier_access(*later).filter(|first| own.contains(first) && body.precedes(*first, load))?;
            let is_unseen = address(first) != address(load) && is_overlooked(&first) && body.precedes(load, *later);
            (is_unseen && body.between(Some(first), load).any(|node| brings_writes(&node))).then_some(first)
        };
        let lost = || own.iter().take(MAX_STORES).find_map(overwritten);
        let harm = harm.or_else(|| lost().map(|store| format!("{} can be dropped", described.name(survey, store))));
        let is_excluded = body.between(None, load).any(|node| brings_writes(&node) && promises.scope_excludes(node));
        for repair in promises.repairs(is_excluded) {
            let (what, fix) = wording(repair);
            let ordering = described.origins[crossed].callee.as_ref().map(|callee| callee.name()).unwrap_or_default();
            let danger = "LLVM may move it above that op, or reuse an earlier access, and miss what another thread or grid wrote";
            let mut finding =
                Finding::unplaced(FindingKind::StaleLoad, format!("{what} follows `{ordering}`"), danger, fix.into())
                    .judged(harm.clone());
            finding.location = survey.place_of_function(function);
            found.push((site.into_iter().fold(finding, |finding, site| survey.placed(finding, site)), Some(repair)));
        }
    }
    found
}
