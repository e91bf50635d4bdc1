//! What the rules share: the module, the bodies that are made of it, and the words for a place in one.

use crate::{
    description::{Ir, Kind, Module, Node, Places, Site},
    finding::Finding,
    flow::{self, Body, Calls},
    harm::Harm,
};
use nvvm_model::Error;
use std::cell::OnceCell;

pub struct Judge<'p, P> {
    pub module: Module,
    pub places: Box<dyn Places + 'p>,
    pub calls: Calls,
    /// Each function with its helpers inlined, and as it is written. Neither is made until a rule asks.
    bodies: Vec<[OnceCell<Body>; 2]>,
    /// What the rule about asynchronous results found, which both the check and the lint ask for.
    pub pending: OnceCell<P>,
}

impl<'p, P> Judge<'p, P> {
    pub fn new(module: Module, places: Box<dyn Places + 'p>) -> Self {
        let bodies = module.functions.iter().map(|_| Default::default()).collect();
        Self { calls: Calls::new(&module), module, places, bodies, pending: OnceCell::new() }
    }

    /// Marks the functions that can run a node which passes a test.
    pub fn reaching(&self, test: impl Fn(&Node) -> bool) -> Vec<bool> {
        self.calls.reaching_nodes(&self.module, test)
    }

    /// The bodies that show the marked functions, with their helpers inlined. Callers must be marked too.
    pub fn bodies(&self, marked: Vec<bool>) -> impl Iterator<Item = &Body> {
        let functions =
            (0..marked.len()).filter(move |function| marked[*function] && self.calls.stands_alone(*function));
        functions.map(|function| {
            self.bodies[function][0].get_or_init(|| flow::body(&self.module, &self.calls, function, true))
        })
    }

    /// The body of a function with nothing inlined.
    pub fn as_written(&self, function: usize) -> &Body {
        self.bodies[function][1].get_or_init(|| flow::body(&self.module, &self.calls, function, false))
    }

    /// The one of two words that the module's IR uses.
    pub fn spelling<T>(&self, mlir: T, llvm: T) -> T {
        if self.module.ir == Ir::Mlir { mlir } else { llvm }
    }

    pub fn placed(&self, finding: Finding, site: Site) -> Finding {
        let function = Some(self.module.functions[site.function].name.clone()).filter(|name| !name.is_empty());
        Finding { location: self.places.place(site), source: self.places.source(site), function, ..finding }
    }

    pub fn error_at(&self, error: Error, site: Site) -> Error {
        error.at(self.places.place(site))
    }

    /// Words a node, as in "`bar.sync` on line 12".
    pub fn name(&self, node: &Node) -> String {
        let what = match (node.known(), node.kind, node.site) {
            (Some(known), ..) if !known.name.is_empty() => format!("`{}`", known.name),
            (_, Kind::Load(_), _) => "the load".into(),
            (_, Kind::Store(_), _) => "the store".into(),
            (_, Kind::Call(_), _) => "the call".into(),
            (.., Some(site)) => format!("`{}`", self.places.name(site)),
            _ => "another op".into(),
        };
        node.site
            .and_then(|site| self.places.place(site))
            .map_or(what.clone(), |place| format!("{what} on line {}", place.line))
    }

    /// Words the harm that a rule found at a node. A rule that ran out of steps has not ruled any out.
    pub fn worded(&self, body: &Body, node: usize, harm: Option<Harm>) -> Option<String> {
        let name = |other: usize| match body.nodes[other].site == body.nodes[node].site {
            true => "an earlier run of itself".into(),
            false => self.name(&body.nodes[other]),
        };
        body.is_exhausted().then_some(Harm::Unjudged).or(harm).map(|harm| harm.describe(name))
    }
}
