//! Finds the reads of an asynchronous result that come before its wait, or that the optimiser may move there.

mod follow;
mod progress;
mod roles;

use super::{Judge, Repair};
use crate::{
    description::{Kind, Node, Site},
    finding::{Finding, FindingKind},
};
use follow::{Flow, Held};
use nvvm_model::{Error, ErrorKind, Resource};
use progress::Progress;
use roles::{Event, Start};
use rustc_hash::FxHashSet;
use std::{collections::BTreeMap, ops::Range};

/// A use of a result, with what is wrong with it.
struct Read {
    site: Site,
    operand: usize,
    source: Option<Site>,
    start: Start,
    fault: Fault,
    /// What can go wrong here.
    harm: Option<&'static str>,
    /// It is hand-written assembly, which has no other way to give a result that the PTX ISA orders before its uses.
    is_excused: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// No path to it has the wait. It is `refused` if that is certain to be a mistake.
    Early { refused: bool },
    /// It is arithmetic after the wait, which nothing keeps there.
    Loose,
    /// It passes into or out of a function that is not followed, and that may hold the wait.
    Lost,
}

#[derive(Default)]
pub struct Found {
    reads: Vec<Read>,
    /// The phis that carry a result to its wait.
    carried: Vec<Site>,
}

fn found<'j>(judge: &'j Judge) -> &'j Found {
    judge.pending.get_or_init(|| {
        let mut found = Found::default();
        let mut waiting = BTreeMap::<&str, Vec<bool>>::new();
        for body in judge.bodies(judge.reaching(|node| roles::start(node).is_some())) {
            let mut starts = BTreeMap::<&str, BTreeMap<usize, Start>>::new();
            for (node, start) in
                body.nodes.iter().enumerate().filter_map(|(node, own)| Some((node, roles::start(own)?)))
            {
                starts.entry(start.wait).or_default().insert(node, start);
            }
            for (wait, starts) in starts {
                let has_wait =
                    |node: &Node| node.known().is_some_and(|known| known.variants().any(|own| own.op.name == wait));
                let waiting = waiting.entry(wait).or_insert_with(|| judge.reaching(has_wait));
                let calls_wait = judge.calls.test_of_calls(waiting);
                let events = |node: usize| match &body.nodes[node] {
                    call if calls_wait(call) => vec![Event::Wait(0)],
                    other => roles::events(&body.nodes, other, wait),
                };
                found.add(judge, Flow::new(wait, starts, Progress::new(body, events), body), waiting.contains(&true));
            }
        }
        found
    })
}

impl Found {
    fn add(&mut self, judge: &Judge, mut flow: Flow, module_waits: bool) {
        let reads = flow
            .reads
            .iter()
            .filter_map(|(&(node, operand), held)| judged(judge, &flow, node, operand, held, module_waits));
        self.reads.extend(reads);
        let body = flow.body;
        for phi in Vec::from_iter(flow.held.keys().copied().filter(|node| body.nodes[*node].kind == Kind::Phi)) {
            let mut arrivals = (0..body.nodes[phi].operands.len()).filter_map(|operand| flow.arriving(phi, operand));
            self.carried.extend(body.nodes[phi].site.filter(|_| arrivals.any(|held| !held.stages.may_be_finished())));
        }
    }
}

fn judged(judge: &Judge, flow: &Flow, index: usize, operand: usize, held: &Held, module_waits: bool) -> Option<Read> {
    let (body, node, start) = (flow.body, &flow.body.nodes[index], flow.starts[&held.source]);
    let (function, source) = (&judge.module.functions[body.function], &body.nodes[held.source]);
    let (needs_wait, is_early) = (start.in_place || flow.tied.contains(&held.source), !held.stages.may_be_finished());
    let is_loose = held.stages.may_be_loose() && !(held.is_blurred && held.stages.may_be_tied());
    let is_movable = match node.kind {
        Kind::Call(Some(callee)) => !judge.module.functions[callee].successors.is_empty() || node.told.merges,
        Kind::Branch | Kind::Return | Kind::Call(None) => false,
        _ => node.told.merges && !node.is_opaque,
    };
    // Any other pointer may lead to a variable that the optimiser turns back into registers.
    let is_stored = matches!(node.kind, Kind::Store(_)) && !node.effects.writes(Resource::Local);
    let is_ordered =
        is_stored || node.known().is_some_and(|known| known.assembly().is_none_or(|text| text.unidentified() == 0));
    let is_certain = needs_wait && !flow.mixed.contains(&node.operands[operand]);
    let (fault, harm) = match node.kind {
        Kind::Call(Some(_)) if is_movable && is_early && start.in_place && flow.progress.waits(index) => {
            (Fault::Lost, None)
        }
        Kind::Return if !held.stages.is_tied() && start.in_place && judge.calls.has_other_calls(body.function) => {
            (Fault::Lost, None)
        }
        _ if is_early && !held.is_blurred && (is_movable || (is_ordered && (module_waits || function.is_kernel))) => {
            let is_wrong = is_certain && (module_waits || function.is_kernel);
            let is_reported = module_waits || is_movable || start.in_place;
            is_reported.then_some((
                Fault::Early { refused: is_certain && module_waits },
                is_wrong.then_some("no path to it has the wait"),
            ))?
        }
        _ if is_loose && is_movable => {
            let holds_wait =
                |header: usize| body.in_loop(&flow.progress.nodes, header).any(|node| flow.progress.waits(node));
            let leaves =
                body.graph.loops(node.block).any(|header| body.is_invariant(index, header) && holds_wait(header));
            (
                Fault::Loose,
                (start.in_place && !held.is_blurred && leaves).then_some("it can leave the loop that holds the wait"),
            )
        }
        _ => return None,
    };
    let is_excused = !needs_wait && source.known()?.assembly().is_some();
    Some(Read { site: node.site?, operand, source: source.site, start, fault, harm, is_excused })
}

/// What is wrong with a read, and how to mend it.
fn describe(judge: &Judge, &Read { site, start: Start { op, wait, .. }, fault, .. }: &Read) -> (String, String) {
    let (user, name) = (judge.places.name(site), op.name);
    let what = judge.spelling(format!("`{user}` uses a result of `{name}`"), format!("a result of `{name}` is used"));
    let tie = judge
        .spelling("pass the result through the wait, as its builder does", "tie the result to the wait's assembly");
    match fault {
        Fault::Early { .. } => (format!("{what} before `{wait}` has finished it"), format!("wait first, and {tie}")),
        Fault::Loose => (format!("{what} that has not passed through `{wait}`"), format!("{tie}, or run `--harden`")),
        Fault::Lost => (
            format!("a result of `{name}` cannot be followed to `{wait}` through a recursive or very large function"),
            format!("wait in the function that starts it, and {tie}"),
        ),
    }
}

/// One for each op that starts a result: its first error, or else its first warning.
pub fn findings(judge: &Judge) -> Vec<Finding> {
    let reads = found(judge).reads.iter().filter(|read| !read.is_excused && read.fault != Fault::Lost);
    let mut seen = FxHashSet::default();
    let firsts = reads.clone().filter(|read| read.harm.is_some()).chain(reads).filter(|read| seen.insert(read.source));
    let finding = |read: &Read| {
        let (message, fix) = describe(judge, read);
        let danger = if read.fault == Fault::Loose {
            "LLVM may move this use above the wait"
        } else {
            "it may not be ready here"
        };
        judge.placed(
            Finding::new(FindingKind::UntiedResult, message, danger, fix).judged(read.harm.map(String::from)),
            read.site,
        )
    };
    firsts.map(finding).collect()
}

/// The reads in these functions that certainly come before their own wait, or that cannot be judged.
///
/// A result in fresh registers counts only if the code gives it to a wait. The PTX ISA orders a tensor-memory load
/// before the uses of its registers, and other compilers' code relies on that.
pub fn errors(judge: &Judge, functions: Range<usize>) -> Vec<Error> {
    let mut seen = FxHashSet::default();
    let is_refused = |read: &&Read| {
        let is_wrong = matches!(read.fault, Fault::Early { refused: true } | Fault::Lost);
        is_wrong && functions.contains(&read.site.function) && seen.insert(read.source)
    };
    let error = |read: &Read| {
        let (message, fix) = describe(judge, read);
        judge.error_at(Error::new(ErrorKind::Ir, message).with_help(fix), read.site)
    };
    found(judge).reads.iter().filter(is_refused).map(error).collect()
}

pub fn repairs<'j>(judge: &'j Judge) -> impl Iterator<Item = Repair> + use<'j> {
    let Found { reads, carried } = found(judge);
    let pins = reads
        .iter()
        .filter(|read| read.fault == Fault::Loose)
        .map(|read| Repair::Pin { user: read.site, operand: read.operand });
    pins.chain(carried.iter().copied().map(Repair::CarryLanes))
}
