//! Which functions of a module call which, by name or through a pointer.

use crate::{
    build::{dialects, emit::is_marker},
    ffi::mlir::{self, Op},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A call, and the index of the function that makes it.
type Call<'c, 'a> = (Op<'c, 'a>, usize);

pub struct CallGraph<'c, 'a> {
    functions: Vec<Op<'c, 'a>>,
    /// By the callee's name.
    named: FxHashMap<String, Vec<Call<'c, 'a>>>,
    indirect: Vec<Call<'c, 'a>>,
    pointees: FxHashSet<usize>,
}

/// The ids of the device functions whose address is taken.
pub fn pointees(root: Op) -> FxHashSet<usize> {
    let names: FxHashSet<_> = mlir::walk(root).filter_map(dialects::address_taken).collect();
    let is_named = |op: &Op| mlir::text_of(*op, "sym_name").is_some_and(|name| names.contains(&name));
    let functions = mlir::walk(root).filter(|op| dialects::is_function(*op) && !dialects::is_kernel(*op));
    functions.filter(is_named).map(mlir::id).collect()
}

impl<'c: 'a, 'a> CallGraph<'c, 'a> {
    /// One for each module.
    pub fn all(root: Op<'c, 'a>) -> impl Iterator<Item = Self> {
        mlir::with_inner(root).filter(|op| dialects::is_module(*op)).map(Self::of)
    }

    fn of(module: Op<'c, 'a>) -> Self {
        let members = mlir::own_blocks(module).into_iter().flat_map(mlir::ops);
        let functions: Vec<Op> = members.filter(|op| dialects::is_function(*op)).collect();
        let (mut named, mut indirect) = (FxHashMap::<String, Vec<Call>>::default(), Vec::new());
        for (index, function) in functions.iter().enumerate() {
            for op in mlir::walk(*function) {
                if dialects::is_indirect_call(op) {
                    indirect.push((op, index));
                } else if dialects::is_call(op) && !is_marker(op) {
                    named.entry(mlir::text_of(op, "callee").unwrap_or_default().into()).or_default().push((op, index));
                }
            }
        }
        let pointees = if indirect.is_empty() { FxHashSet::default() } else { pointees(module) };
        Self { functions, named, indirect, pointees }
    }

    /// The calls through a pointer go to the first function asked about that they can reach, and to no other.
    fn calls_to(
        &self,
        function: Op,
        has_had_indirect: &mut bool,
    ) -> impl Iterator<Item = Call<'c, 'a>> + use<'_, 'c, 'a> {
        let named = mlir::text_of(function, "sym_name").and_then(|name| self.named.get(&*name));
        let is_first = self.pointees.contains(&mlir::id(function)) && !std::mem::replace(has_had_indirect, true);
        named.into_iter().chain(is_first.then_some(&self.indirect)).flatten().copied()
    }

    /// The functions that pass a test, and all that can call one of those.
    pub fn reaching(&self, test: impl Fn(Op<'c, 'a>) -> bool) -> Vec<Op<'c, 'a>> {
        let mut reaches: Vec<bool> = self.functions.iter().map(|function| test(*function)).collect();
        let (mut open, mut has_had_indirect) =
            (Vec::from_iter((0..reaches.len()).filter(|index| reaches[*index])), false);
        while let Some(callee) = open.pop() {
            let callers = self.calls_to(self.functions[callee], &mut has_had_indirect).map(|(_, caller)| caller);
            open.extend(callers.filter(|caller| !std::mem::replace(&mut reaches[*caller], true)));
        }
        self.functions.iter().zip(reaches).filter(|(_, reaches)| *reaches).map(|(function, _)| *function).collect()
    }

    /// Each function with the calls to it. No call is given twice.
    pub fn with_calls(
        &self,
        functions: impl Iterator<Item = Op<'c, 'a>>,
    ) -> impl Iterator<Item = (Op<'c, 'a>, Vec<Op<'c, 'a>>)> {
        let mut has_had_indirect = false;
        functions.map(move |one| (one, self.calls_to(one, &mut has_had_indirect).map(|(call, _)| call).collect()))
    }
}
