//! Finds the device functions that must be convergent.

use crate::{
    build::{
        dialects,
        emit::{self, is_marker},
    },
    ffi::mlir::{self, Ctx, Op},
    read::{Reader, holds_convergent_op, is_convergent},
};
use nvvm_model::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// A function that must be convergent and is not, with the calls to it.
pub struct Unmarked<'c, 'a> {
    pub function: Op<'c, 'a>,
    pub calls: Vec<Op<'c, 'a>>,
}

pub fn unmarked<'c: 'a, 'a>(root: Op<'c, 'a>, reader: &Reader<'c>) -> Vec<Unmarked<'c, 'a>> {
    let modules = std::iter::once(root).chain(mlir::walk(root)).filter(|op| dialects::is_module(*op));
    modules.flat_map(|module| unmarked_in(module, reader)).collect()
}

fn unmarked_in<'c: 'a, 'a>(module: Op<'c, 'a>, reader: &Reader<'c>) -> Vec<Unmarked<'c, 'a>> {
    let members = mlir::own_blocks(module).into_iter().flat_map(mlir::ops);
    let functions: Vec<Op> = members.filter(|op| dialects::is_function(*op)).collect();
    // For each callee's name, the calls and the functions that make them.
    let (mut callers, mut indirect) = (FxHashMap::<String, Vec<(Op, usize)>>::default(), Vec::new());
    for (index, function) in functions.iter().enumerate() {
        for op in mlir::walk(*function) {
            if dialects::is_indirect_call(op) {
                indirect.push((op, index));
            } else if dialects::is_call(op) && !is_marker(op) {
                callers.entry(mlir::text_of(op, "callee").unwrap_or_default().into()).or_default().push((op, index));
            }
        }
    }
    let pointees = if indirect.is_empty() { FxHashSet::default() } else { pointees(module) };
    // Any of those may be what a call through a pointer runs, so the first that is asked about stands for them all.
    let calls_to = |function: Op, indirect: &mut Vec<(Op<'c, 'a>, usize)>| {
        let named = mlir::text_of(function, "sym_name").and_then(|name| callers.get(&*name));
        let unnamed = if pointees.contains(&mlir::id(function)) { std::mem::take(indirect) } else { Vec::new() };
        named.into_iter().flatten().copied().chain(unnamed)
    };
    let mut convergent: Vec<bool> =
        functions.iter().map(|function| is_marked(*function) || holds_convergent_op(*function, reader)).collect();
    let mut spreading: Vec<usize> = (0..functions.len()).filter(|index| convergent[*index]).collect();
    let mut unreached = indirect.clone();
    while let Some(callee) = spreading.pop() {
        let callers = calls_to(functions[callee], &mut unreached).map(|(_, caller)| caller);
        spreading.extend(callers.filter(|caller| !std::mem::replace(&mut convergent[*caller], true)));
    }
    let wanting = functions
        .iter()
        .zip(convergent)
        .filter(|(function, convergent)| *convergent && !is_marked(**function) && !dialects::is_kernel(**function));
    wanting
        .map(|(function, _)| Unmarked {
            function: *function,
            calls: calls_to(*function, &mut indirect).map(|(call, _)| call).collect(),
        })
        .collect()
}

fn is_marked(op: Op) -> bool {
    mlir::attribute(op, "convergent").is_some()
}

/// The ids of the device functions whose address is taken.
fn pointees(root: Op) -> FxHashSet<usize> {
    let names: FxHashSet<_> = mlir::walk(root).filter_map(dialects::address_taken).collect();
    let is_named = |op: &Op| mlir::text_of(*op, "sym_name").is_some_and(|name| names.contains(&name));
    let functions = mlir::walk(root).filter(|op| dialects::is_function(*op) && !dialects::is_kernel(*op));
    functions.filter(is_named).map(mlir::id).collect()
}

/// A private `func.func` would otherwise be exported, and stay in the PTX after it is inlined.
pub fn keep_private(function: Op) -> Result<()> {
    let is_private = mlir::name(function) == dialects::FUNC_FUNCTION
        && mlir::text_of(function, "sym_visibility").is_some_and(|visibility| visibility == "private")
        && !mlir::own_blocks(function).is_empty();
    if is_private && !dialects::is_kernel(function) && mlir::attribute(function, "llvm.linkage").is_none() {
        mlir::set_attribute(
            function,
            "llvm.linkage",
            emit::parse_attribute(Ctx::of(function), "#llvm.linkage<internal>")?,
        );
    }
    Ok(())
}

/// The calls that follow a convergent op in their function, and are not marked. LLVM copies such a
/// call into the predecessors of its block, with all that is before it.
pub fn exposed_calls<'c: 'a, 'a>(root: Op<'c, 'a>, reader: &Reader<'c>) -> Vec<Op<'c, 'a>> {
    let is_unmarked_call = |op: &Op| dialects::is_call(*op) && !is_marked(*op);
    let functions = mlir::walk(root).filter(|op| dialects::is_function(*op));
    let later_ops = functions.flat_map(|function| mlir::walk(function).skip_while(|op| !is_convergent(*op, reader)));
    let is_intrinsic = |call: &Op| mlir::text_of(*call, "callee").is_some_and(|callee| callee.starts_with("llvm."));
    later_ops.filter(is_unmarked_call).filter(|call| !is_intrinsic(call)).collect()
}

/// The calls through a pointer that can run a convergent function, and are not marked. LLVM knows of no callee there.
pub fn blind_calls<'c: 'a, 'a>(root: Op<'c, 'a>) -> Vec<Op<'c, 'a>> {
    let mut calls: Vec<Op> = mlir::walk(root).filter(|op| dialects::is_indirect_call(*op) && !is_marked(*op)).collect();
    if !calls.is_empty() {
        let pointees = pointees(root);
        if !mlir::walk(root).any(|op| pointees.contains(&mlir::id(op)) && is_marked(op)) {
            calls.clear();
        }
    }
    calls
}
