//! Runs a module's functions in the abstract, to find each read of an asynchronous result and whether
//! its wait came first.

use super::{
    parts::{self, WHOLE},
    roles::{Reading, Roles, Source, plain_reading},
    state::{Held, State},
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Ctx, Op},
    passes::edges::{Edge, edges},
    read::Reader,
};
use melior::ir::{Value, operation::OperationLike};
use nvvm_model::EffectSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, VecDeque};

/// Past this much work, counted in ops and values, nothing is reported for the module.
const MAX_WORK: usize = 20_000_000;
/// A call nested deeper than this is taken to wait for everything.
const MAX_CALL_DEPTH: usize = 8;

/// One op's use of a result that has not passed through its wait.
pub struct Read<'c, 'a> {
    pub op: Op<'c, 'a>,
    pub operand: usize,
    pub reading: Reading,
    pub held: Held,
}

/// What was found in one module.
#[derive(Default)]
pub struct Flow<'c, 'a> {
    pub sources: Vec<Source>,
    /// In the order in which they were first reached.
    pub reads: Vec<Read<'c, 'a>>,
    /// The sources whose results are given to a wait somewhere.
    pub tied: FxHashSet<usize>,
    /// The names of the defined ops that the module has.
    pub names: FxHashSet<&'static str>,
    /// The id of each op that finishes results, with the name of that wait.
    pub waits: FxHashSet<(usize, &'static str)>,
    /// The ids of the values in which a branch or a loop carries a result to its wait.
    pub carried: FxHashSet<usize>,
}

/// A place in the code, and the calls that led there.
#[derive(Clone)]
struct Place<'c, 'a> {
    op: Op<'c, 'a>,
    calls: Vec<Op<'c, 'a>>,
}

impl Place<'_, '_> {
    fn key(&self) -> Vec<usize> {
        self.calls.iter().chain([&self.op]).map(|op| mlir::id(*op)).collect()
    }
}

#[derive(Default)]
struct Runner<'c, 'a> {
    flow: Flow<'c, 'a>,
    /// By the op's id, with its number if it is a source.
    roles: FxHashMap<usize, (Roles, Option<usize>)>,
    functions: FxHashMap<String, Op<'c, 'a>>,
    /// By the key of a place that an edge leads to: what is known there, and whether it is in `queue`.
    states: FxHashMap<Vec<usize>, (State, bool)>,
    queue: VecDeque<Place<'c, 'a>>,
    /// Where each place's operand is in `flow.reads`.
    read_numbers: BTreeMap<(Vec<usize>, usize), usize>,
    work: usize,
}

/// Follows the results in the functions that stand directly in `module`.
pub fn follow<'c: 'a, 'a>(module: Op<'c, 'a>, reader: &Reader<'c>) -> Flow<'c, 'a> {
    let members = mlir::own_blocks(module).into_iter().flat_map(mlir::ops);
    let functions: Vec<Op> = members.filter(|op| op.region_count() > 0 && !dialects::is_module(*op)).collect();
    let code = || functions.iter().flat_map(|function| mlir::walk(*function)).filter(|op| !dialects::is_pure(*op));
    let may_be_async = |op: Op<'c, 'a>| match reader.foreign_assembly(op) {
        Some(assembly) => {
            assembly.instructions.iter().flat_map(|found| &found.variants).any(|variant| variant.wait().is_some())
        }
        None => reader.matched(op).is_none_or(|found| found.effects().contains(EffectSet::ASYNC)),
    };
    let starts_result = |op: Op<'c, 'a>| {
        op.result_count() > 0 && may_be_async(op) && Roles::of(op, reader).is_some_and(|roles| roles.source().is_some())
    };
    if !code().any(starts_result) {
        return Flow::default();
    }
    let mut runner = Runner::default();
    for (op, roles) in code().filter_map(|op| Some((op, Roles::of(op, reader)?))) {
        let number = roles.source().map(|_| runner.flow.sources.len());
        runner.flow.sources.extend(roles.source());
        runner.flow.names.extend(roles.names());
        runner.roles.insert(mlir::id(op), (roles, number));
    }
    for function in &functions {
        runner.functions.extend(mlir::text_of(*function, "sym_name").map(|name| (name.into(), *function)));
        runner.reach(first_op(*function), &[], State::default());
    }
    while let Some(place) = runner.queue.pop_front() {
        if runner.work > MAX_WORK {
            return Flow::default();
        }
        runner.run(place);
    }
    runner.flow
}

fn first_op<'c: 'a, 'a>(function: Op<'c, 'a>) -> Option<Op<'c, 'a>> {
    mlir::ops(*mlir::own_blocks(function).first()?).next()
}

impl<'c: 'a, 'a> Runner<'c, 'a> {
    fn reach(&mut self, op: Option<Op<'c, 'a>>, calls: &[Op<'c, 'a>], state: State) {
        let Some(place) = op.map(|op| Place { op, calls: calls.into() }) else { return };
        self.work += state.0.len();
        let run_again = match self.states.get_mut(&place.key()) {
            Some((known, queued)) => known.join(&state) && !std::mem::replace(queued, true),
            None => self.states.insert(place.key(), (state, true)).is_none(),
        };
        self.queue.extend(run_again.then_some(place));
    }

    /// Runs from a place up to the next op that passes control elsewhere.
    fn run(&mut self, mut place: Place<'c, 'a>) {
        let Some((state, queued)) = self.states.get_mut(&place.key()) else { return };
        *queued = false;
        let mut state = state.clone();
        loop {
            self.work += 1;
            if let Some((ways, calls)) = self.ways_on(&place, &mut state) {
                return ways.into_iter().for_each(|edge| self.take(place.op, &edge, &calls, &state));
            }
            self.step(&place, &mut state);
            let Some(next) = mlir::next(place.op) else { return };
            place.op = next;
        }
    }

    /// The edges from an op that passes control, with the calls that are open after them.
    fn ways_on(
        &mut self,
        Place { op, calls }: &Place<'c, 'a>,
        state: &mut State,
    ) -> Option<(Vec<Edge<'c, 'a>>, Vec<Op<'c, 'a>>)> {
        if let Some(ways) = edges(*op) {
            return Some((ways, calls.clone()));
        }
        match mlir::name(*op) {
            "llvm.return" | "func.return" | "gpu.return" => {
                let (call, outer) = calls.split_last()?;
                return Some((vec![Edge::out_of(*call, 0)], outer.into()));
            }
            dialects::CALL | "func.call" => {
                let callee = mlir::text_of(*op, "callee").unwrap_or_default();
                if dialects::never_waits(&callee) {
                    return None;
                }
                let entry = self.functions.get(&*callee).and_then(|callee| mlir::own_blocks(*callee).first().copied());
                if let Some(entry) = entry.filter(|_| calls.len() < MAX_CALL_DEPTH) {
                    return Some((vec![Edge::into_block(entry, 0, 0)], [calls.as_slice(), &[*op]].concat()));
                }
            }
            _ if op.region_count() == 0 && Ctx::of(*op).knows(mlir::name(*op)) => return None,
            _ => {}
        }
        // Code that cannot be followed may hold the wait.
        self.work += state.0.len();
        state.0.values_mut().for_each(|held| held.waited = true);
        for block in mlir::own_blocks(*op) {
            self.reach(mlir::ops(block).next(), calls, state.clone());
        }
        None
    }

    fn take(&mut self, op: Op<'c, 'a>, edge: &Edge<'c, 'a>, calls: &[Op<'c, 'a>], before: &State) {
        let mut after = before.clone();
        for (value, operand) in edge.values.iter().zip(mlir::operands(op).into_iter().skip(edge.first_operand)) {
            let held = before.0.get(&mlir::value_id(operand)).copied();
            self.flow.carried.extend(held.filter(|held| !held.waited).map(|_| mlir::value_id(*value)));
            after.set(mlir::value_id(*value), held);
        }
        self.reach(edge.to, calls, after);
    }

    fn step(&mut self, place: &Place<'c, 'a>, state: &mut State) {
        let (op, operands) = (place.op, mlir::operands(place.op));
        let held_in = |value: &Value| state.0.get(&mlir::value_id(*value)).copied();
        let given: Vec<Option<Held>> = operands.iter().map(held_in).collect();
        let (roles, source) = self.roles.get(&mlir::id(op)).map(|(roles, source)| (roles, *source)).unzip();
        let (mut result, mut reads) = (None, Vec::new());
        for (operand, mut held) in given.iter().enumerate().filter_map(|(index, held)| Some((index, (*held)?))) {
            let wait = self.flow.sources[held.source].wait;
            if roles.is_some_and(|roles| roles.names().any(|name| name == wait)) {
                self.flow.tied.insert(held.source);
            }
            if roles.is_some_and(|roles| roles.finishes(wait)) {
                continue;
            }
            if roles.map_or_else(|| parts::only_moves(op, operand), Roles::hands_back) {
                held.pinned |= held.waited && mlir::attribute(op, "has_side_effects").is_some();
                held.parts = parts::moved(op, &operands, operand, held.parts);
                result = result.into_iter().chain(Some(held).filter(|held| held.parts != 0)).reduce(Held::and);
            } else if let Some(reading) = roles.map_or_else(|| plain_reading(op), Roles::reading) {
                reads.push(Read { op, operand, reading, held });
            }
        }
        if let ("llvm.select" | "arith.select", [_, first, second]) = (mlir::name(op), &given[..]) {
            result = Held::either(*first, *second);
        }
        for wait in roles.into_iter().flat_map(Roles::names) {
            if self.flow.sources.iter().any(|source| source.wait == wait)
                && roles.is_some_and(|roles| roles.finishes(wait))
            {
                self.work += state.0.len();
                self.flow.waits.insert((mlir::id(op), wait));
                state.0.values_mut().for_each(|held| held.waited |= self.flow.sources[held.source].wait == wait);
            }
        }
        let started =
            source.flatten().map(|source| Held { source, parts: WHOLE, waited: false, other: false, pinned: false });
        mlir::each_result(op).for_each(|value| state.set(mlir::value_id(value), started.or(result)));
        reads.into_iter().for_each(|read| self.record(place, read));
    }

    /// A later visit to a place knows of more paths, so it replaces what an earlier one found.
    fn record(&mut self, place: &Place<'c, 'a>, read: Read<'c, 'a>) {
        let number = *self.read_numbers.entry((place.key(), read.operand)).or_insert(self.flow.reads.len());
        match self.flow.reads.get_mut(number) {
            Some(known) => *known = read,
            None => self.flow.reads.push(read),
        }
    }
}
