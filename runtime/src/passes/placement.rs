//! Checks where ops stand: inside a function, and in a kernel that lets them work.

use crate::{
    build::{dialects, launch},
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::operation::OperationLike;
use nvvm_model::{Error, ErrorKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// An error for each op of a module that is code, and not a declaration.
pub fn outside_functions(module: Op) -> Vec<Error> {
    let is_code = |op: &Op| {
        let name = mlir::name(*op);
        (op.operand_count() + op.result_count() > 0 && Ctx::of(*op).knows(name))
            || name.starts_with("nvvm.")
            || matches!(name, dialects::CALL | dialects::INLINE_ASM | "llvm.call_intrinsic" | "gpu.barrier")
            || dialects::is_structured(*op)
    };
    let error = |op: Op| {
        Error::new(ErrorKind::Ir, format!("`{}` is outside any function", mlir::name(op)))
            .with_help("put it in an `llvm.func`")
            .at(mlir::place(op))
    };
    mlir::own_blocks(module).into_iter().flat_map(mlir::ops).filter(is_code).map(error).collect()
}

fn enclosing_function<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Op<'c, 'a>> {
    std::iter::successors(Some(op), |op| mlir::parent(*op))
        .find(|op| mlir::parent(*op).is_some_and(dialects::is_module))
}

/// An error for each op that resizes the registers of a kernel in which ptxas would ignore it.
pub fn ignored_resizes<'c: 'a, 'a>(module: Op<'c, 'a>, resizes: &[(Op<'c, 'a>, &str)]) -> Vec<Error> {
    if resizes.is_empty() {
        return Vec::new();
    }
    let mut callers: FxHashMap<String, Vec<Op>> = FxHashMap::default();
    for (callee, call) in mlir::walk(module).filter_map(|op| Some((mlir::text_of(op, "callee")?, op))) {
        callers.entry(callee.into()).or_default().extend(enclosing_function(call));
    }
    let error = |&(op, name): &(Op<'c, 'a>, &str)| {
        let (mut open, mut seen) = (Vec::from_iter(enclosing_function(op)), FxHashSet::default());
        while let Some(function) = open.pop() {
            let own_name = mlir::text_of(function, "sym_name").unwrap_or_default();
            if dialects::is_kernel(function) && !launch::fixes_register_count(function) {
                let message = format!("ptxas ignores `{name}`, since `{own_name}` does not fix its register count");
                let help = "give the kernel `max_registers` (`nvvm.maxnreg`), or both a block size and \
                            `min_blocks` (`nvvm.minctasm`)";
                return Some(Error::new(ErrorKind::Argument, message).with_help(help).at(mlir::place(op)));
            }
            open.extend(callers.get(&*own_name).into_iter().flatten().filter(|caller| seen.insert(mlir::id(**caller))));
        }
        None
    };
    resizes.iter().filter_map(error).collect()
}
