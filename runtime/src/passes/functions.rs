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
use rustc_hash::FxHashMap;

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
    let is_marked = |function: Op| mlir::attribute(function, "convergent").is_some();
    // For each callee's name, the calls and the functions that make them.
    let mut callers: FxHashMap<String, Vec<(Op, usize)>> = FxHashMap::default();
    for (index, function) in functions.iter().enumerate() {
        for call in mlir::walk(*function).filter(|op| dialects::is_call(*op) && !is_marker(*op)) {
            callers.entry(mlir::text_of(call, "callee").unwrap_or_default().into()).or_default().push((call, index));
        }
    }
    let calls_to = |function: Op| {
        mlir::text_of(function, "sym_name").and_then(|name| callers.get(&*name)).map_or(&[][..], Vec::as_slice)
    };
    let mut convergent: Vec<bool> =
        functions.iter().map(|function| is_marked(*function) || holds_convergent_op(*function, reader)).collect();
    let mut spreading: Vec<usize> = (0..functions.len()).filter(|index| convergent[*index]).collect();
    while let Some(callee) = spreading.pop() {
        let callers = calls_to(functions[callee]).iter().map(|(_, caller)| *caller);
        spreading.extend(callers.filter(|caller| !std::mem::replace(&mut convergent[*caller], true)));
    }
    let wanting = functions
        .iter()
        .zip(convergent)
        .filter(|(function, convergent)| *convergent && !is_marked(**function) && !dialects::is_kernel(**function));
    wanting
        .map(|(function, _)| Unmarked {
            function: *function,
            calls: calls_to(*function).iter().map(|(call, _)| *call).collect(),
        })
        .collect()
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
    let is_unmarked_call = |op: &Op| dialects::is_call(*op) && mlir::attribute(*op, "convergent").is_none();
    let functions = mlir::walk(root).filter(|op| dialects::is_function(*op));
    let later_ops = functions.flat_map(|function| mlir::walk(function).skip_while(|op| !is_convergent(*op, reader)));
    let is_intrinsic = |call: &Op| mlir::text_of(*call, "callee").is_some_and(|callee| callee.starts_with("llvm."));
    later_ops.filter(is_unmarked_call).filter(|call| !is_intrinsic(call)).collect()
}
