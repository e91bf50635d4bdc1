//! Which functions call which, and which calls are followed into their callee.

use crate::{
    description::{Function, Kind, Module, Node, Site},
    graph::postorder,
};
use nvvm_model::EffectSet;
use rustc_hash::FxHashSet;

/// The most nodes that one call may add, if its callee has other calls too: one that runs no op with effects that the
/// definitions know, and any other.
const MAX_COPIED: (usize, usize) = (2_000, 200_000);
/// The most nodes that a function may grow to by such copies.
const MAX_GROWN: usize = 1_000_000;

pub struct Calls {
    /// The calls of each function by name.
    pub to: Vec<Vec<Site>>,
    pub indirect: Vec<Site>,
    /// All that each function does.
    pub effects: Vec<EffectSet>,
    /// The calls that are inlined.
    pub followed: FxHashSet<Site>,
    pointees: Vec<bool>,
}

fn callees(function: &Function) -> impl Iterator<Item = (usize, Option<usize>)> {
    let callee =
        |(index, node): (usize, &Node)| if let Kind::Call(callee) = node.kind { Some((index, callee)) } else { None };
    function.nodes.iter().enumerate().filter_map(callee)
}

impl Calls {
    pub fn new(module: &Module) -> Self {
        let count = module.functions.len();
        let pointees = module.functions.iter().map(|function| function.is_pointed_at && !function.is_kernel).collect();
        let (to, effects) = (vec![Vec::new(); count], vec![EffectSet::UNKNOWN; count]);
        let mut calls = Self { to, indirect: Vec::new(), effects, followed: FxHashSet::default(), pointees };
        for (caller, function) in module.functions.iter().enumerate() {
            for (node, callee) in callees(function) {
                callee.map_or(&mut calls.indirect, |callee| &mut calls.to[callee]).push(Site::at(caller, node));
            }
        }
        calls.choose_followed(module);
        calls
    }

    /// Goes from callees to callers. A call that closes a circle finds no size for its callee, and is not followed.
    fn choose_followed(&mut self, module: &Module) {
        let matters = self.reaching_nodes(module, |node| node.known().is_some_and(|known| !known.effects.is_pure()));
        let onward = |function: &Function| callees(function).filter_map(|(_, callee)| Some(callee? + 1)).collect();
        let everything = (1..=module.functions.len()).collect();
        let graph: Vec<Vec<usize>> = [everything].into_iter().chain(module.functions.iter().map(onward)).collect();
        let mut sizes: Vec<Option<usize>> = vec![None; module.functions.len()];
        for caller in postorder(&graph).into_iter().filter_map(|number| number.checked_sub(1)) {
            let function = &module.functions[caller];
            let (mut size, mut effects) = (function.nodes.len(), EffectSet::PURE);
            for (index, node) in function.nodes.iter().enumerate() {
                let sized =
                    if let Kind::Call(Some(callee)) = node.kind { sizes[callee].zip(Some(callee)) } else { None };
                effects = effects.and(sized.map_or(node.effects, |(_, callee)| self.effects[callee]));
                let Some((added, callee)) = sized else { continue };
                let most = if matters[callee] { MAX_COPIED.1 } else { MAX_COPIED.0 };
                if self.to[callee].len() == 1 || (added <= most && size + added <= MAX_GROWN) {
                    self.followed.insert(Site::at(caller, index));
                    size += added;
                }
            }
            if !function.successors.is_empty() {
                (sizes[caller], self.effects[caller]) = (Some(size), effects);
            }
        }
    }

    /// Whether a function is called in a way that is not followed.
    pub fn has_other_calls(&self, function: usize) -> bool {
        self.to[function].iter().any(|call| !self.followed.contains(call))
    }

    /// Whether a function must be judged by itself, since its callers do not show all that it is used for.
    pub fn stands_alone(&self, function: usize) -> bool {
        self.to[function].is_empty() || self.pointees[function] || self.has_other_calls(function)
    }

    /// The calls that may run a function.
    pub fn of(&self, function: usize) -> impl Iterator<Item = Site> {
        self.to[function].iter().chain(self.indirect.iter().take_while(move |_| self.pointees[function])).copied()
    }

    /// Whether a call may run one of the marked functions.
    pub fn test_of_calls<'m>(&self, marked: &'m [bool]) -> impl Fn(&Node) -> bool + use<'m> {
        let through_pointer = self.pointees.iter().zip(marked).any(|(pointee, marked)| *pointee && *marked);
        move |node| matches!(node.kind, Kind::Call(callee) if callee.map_or(through_pointer, |callee| marked[callee]))
    }

    /// Marks each function that can call a marked one, too.
    pub fn reaching(&self, mut marked: Vec<bool>) -> Vec<bool> {
        let mut open = Vec::from_iter((0..marked.len()).filter(|function| marked[*function]));
        let mut indirect = &self.indirect[..];
        while let Some(callee) = open.pop() {
            let through_pointer = if self.pointees[callee] { std::mem::take(&mut indirect) } else { &[] };
            let callers = self.to[callee].iter().chain(through_pointer).map(|call| call.function);
            open.extend(callers.filter(|caller| !std::mem::replace(&mut marked[*caller], true)));
        }
        marked
    }

    /// Marks the functions that can run a node which passes a test.
    pub fn reaching_nodes(&self, module: &Module, test: impl Fn(&Node) -> bool) -> Vec<bool> {
        self.reaching(module.functions.iter().map(|function| function.nodes.iter().any(&test)).collect())
    }
}
