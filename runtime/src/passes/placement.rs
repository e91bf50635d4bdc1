//! Finds code that stands outside any function.

use crate::{
    build::dialects,
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::operation::OperationLike;
use nvvm_model::{Error, ErrorKind};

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
