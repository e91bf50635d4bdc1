//! Decides whether a hazard can do harm where it stands. The rules are the model's, which LLVM IR shares.

mod describe;
mod flat;
mod runs;

use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::Reader,
};
use describe::Describer;
use flat::{Flat, flatten};
use nvvm_model::{
    hazard::{Body, Harm},
    plan::Guards,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};

/// The functions of a module in the model's terms, with each op's nodes. A helper's ops have some for each call.
struct View<'c, 'a> {
    flats: Vec<Flat<'c, 'a>>,
    nodes: FxHashMap<usize, Vec<(usize, usize)>>,
}

/// It does nothing until it is asked, so a module with no finding costs nothing.
pub struct Judge<'r, 'c, 'a> {
    root: Op<'c, 'a>,
    reader: &'r Reader<'c>,
    describer: RefCell<Describer<'r, 'c>>,
    inlined: OnceCell<View<'c, 'a>>,
    as_written: OnceCell<View<'c, 'a>>,
}

impl<'r, 'c: 'a, 'a> Judge<'r, 'c, 'a> {
    /// `missing` has the guards that each op lacks, by its id.
    pub fn new(root: Op<'c, 'a>, reader: &'r Reader<'c>, missing: FxHashMap<usize, Guards>) -> Self {
        let describer = Describer::new(reader, missing).into();
        Self { root, reader, describer, inlined: OnceCell::new(), as_written: OnceCell::new() }
    }

    /// The first harm that `rule` finds at an op, once helpers are inlined, in words.
    pub fn harm(&self, op: Op, rule: impl Fn(&Body, usize) -> Option<Harm>) -> Option<String> {
        self.inlined().places(op).find_map(|(flat, node)| Some(self.describe(flat, rule(&flat.body, node)?)))
    }

    /// Whether `test` holds at any copy of an op. It is also given the op of each node.
    pub fn holds(&self, op: Op, test: impl Fn(&Body, usize, &[Option<Op<'c, 'a>>]) -> bool) -> bool {
        self.inlined().places(op).any(|(flat, node)| test(&flat.body, node, &flat.ops))
    }

    /// Whether LLVM can copy a call before it inlines it.
    pub fn copies_call(&self, call: Op) -> bool {
        let view = self.as_written.get_or_init(|| self.view(false));
        view.places(call).any(|(flat, node)| flat.body.lane_harm(node).is_some())
    }

    fn inlined(&self) -> &View<'c, 'a> {
        self.inlined.get_or_init(|| self.view(true))
    }

    fn view(&self, inlines: bool) -> View<'c, 'a> {
        let mut view = View { flats: Vec::new(), nodes: FxHashMap::default() };
        let describer = &mut *self.describer.borrow_mut();
        for module in mlir::with_inner(self.root).filter(|op| dialects::holds_functions(*op)) {
            let members = mlir::own_blocks(module).into_iter().flat_map(mlir::ops);
            let mut functions: Vec<Op> = members.filter(|op| dialects::is_function(*op)).collect();
            let named: FxHashMap<_, Op> =
                functions.iter().filter_map(|op| Some((mlir::text_of(*op, "sym_name")?, *op))).collect();
            let callee = |op: Op<'c, 'a>| {
                named.get(&mlir::text_of(Some(op).filter(|op| dialects::is_call(*op))?, "callee")?).copied()
            };
            let mut called = FxHashSet::default();
            for (call, callee) in mlir::walk(module).filter_map(|op| Some((op, callee(op)?))) {
                called.insert(mlir::id(callee));
                describer.convergent_calls.extend(mlir::attribute(callee, "convergent").map(|_| mlir::id(call)));
            }
            // A helper is judged by itself only if no caller took it in.
            functions.sort_by_key(|function| called.contains(&mlir::id(*function)));
            let mut taken_in = FxHashSet::default();
            for function in functions {
                if taken_in.contains(&mlir::id(function)) {
                    continue;
                }
                let runs = runs::runs(function, |op| callee(op).filter(|_| inlines));
                taken_in.extend(runs.iter().filter_map(|run| mlir::parent(run.ops[0])).map(mlir::id));
                if !runs.is_empty() {
                    view.add(flatten(function, &runs, describer));
                }
            }
        }
        view
    }

    fn describe(&self, flat: &Flat<'c, 'a>, harm: Harm) -> String {
        harm.describe(|node| flat.ops[node].map_or_else(|| "another op".into(), |op| self.name(op)))
    }

    /// Words an op, as in "`bar.sync` on line 12".
    pub fn name(&self, op: Op<'c, '_>) -> String {
        let subject =
            self.reader.foreign_assembly(op).map(|assembly| assembly.subject()).filter(|name| !name.is_empty());
        let line = mlir::place(op).map(|place| format!(" on line {}", place.line)).unwrap_or_default();
        format!("`{}`{line}", subject.unwrap_or_else(|| dialects::undisguised(mlir::name(op)).into()))
    }
}

impl<'c, 'a> View<'c, 'a> {
    fn add(&mut self, flat: Flat<'c, 'a>) {
        for (node, op) in flat.ops.iter().enumerate().filter_map(|(node, op)| Some((node, (*op)?))) {
            self.nodes.entry(mlir::id(op)).or_default().push((self.flats.len(), node));
        }
        self.flats.push(flat);
    }

    fn places(&self, op: Op) -> impl Iterator<Item = (&Flat<'c, 'a>, usize)> {
        self.nodes.get(&mlir::id(op)).into_iter().flatten().map(|(flat, node)| (&self.flats[*flat], *node))
    }
}
