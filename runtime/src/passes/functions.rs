//! Finds the device functions that must be convergent.

use super::call_graph::{CallGraph, pointees};
use crate::{
    build::{dialects, emit},
    ffi::mlir::{self, Ctx, Op},
    read::{Reader, holds_convergent_op, is_convergent},
};
use nvvm_model::Result;

/// A function that must be convergent and is not, with the calls to it.
pub struct Unmarked<'c, 'a> {
    pub function: Op<'c, 'a>,
    pub calls: Vec<Op<'c, 'a>>,
}

pub fn unmarked<'c: 'a, 'a>(root: Op<'c, 'a>, reader: &Reader<'c>) -> Vec<Unmarked<'c, 'a>> {
    CallGraph::all(root).flat_map(|graph| unmarked_in(&graph, reader)).collect()
}

fn unmarked_in<'c: 'a, 'a>(graph: &CallGraph<'c, 'a>, reader: &Reader<'c>) -> Vec<Unmarked<'c, 'a>> {
    let convergent = graph.reaching(|function| is_marked(function) || holds_convergent_op(function, reader));
    let wanting = convergent.into_iter().filter(|function| !is_marked(*function) && !dialects::is_kernel(*function));
    graph.with_calls(wanting).map(|(function, calls)| Unmarked { function, calls }).collect()
}

fn is_marked(op: Op) -> bool {
    mlir::attribute(op, "convergent").is_some()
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
