//! Holds the declared alignment of shared memory against what a matrix in it needs.

use super::dialects::{integer_constant, is_module};
use crate::ffi::mlir::{self, Op};
use melior::ir::Value;
use nvvm_model::{Error, ErrorKind, Result, Swizzle};

/// Refuses a matrix in a buffer that is known to be aligned too loosely for its swizzle.
pub(super) fn check(matrix: Value, swizzle: Swizzle) -> Result<()> {
    let needed = swizzle.alignment();
    let Some(buffer) = buffer_of(matrix) else { return Ok(()) };
    match mlir::attribute(buffer, "alignment").and_then(mlir::integer) {
        Some(alignment) if alignment < needed.into() => {
            let name = mlir::text_of(buffer, "sym_name").unwrap_or_default();
            let message = format!(
                "a matrix with the swizzle {swizzle:?} cannot lie in `{name}`, which has an alignment of {alignment}"
            );
            let help = format!("declare `{name}` with an alignment of {needed}");
            Err(Error::new(ErrorKind::Argument, message).with_help(help).with_field("matrix"))
        }
        _ => Ok(()),
    }
}

/// The global that a pointer is a fixed distance into. A distance computed at run time hides it, since
/// that is how a kernel aligns a buffer for itself.
fn buffer_of<'c: 'a, 'a>(pointer: Value<'c, 'a>) -> Option<Op<'c, 'a>> {
    let source = |op: &Op<'c, 'a>| {
        let operands = mlir::operands(*op);
        let (base, indices) = operands.split_first()?;
        let is_fixed = matches!(mlir::name(*op), "llvm.getelementptr" | "llvm.addrspacecast")
            && indices.iter().all(|index| integer_constant(*index).is_some());
        mlir::defining_op(*base).filter(|_| is_fixed)
    };
    let address = std::iter::successors(mlir::defining_op(pointer), source).last()?;
    let symbol = mlir::attribute(address, "global_name")?.to_string();
    let name = symbol.trim_start_matches('@').trim_matches('"');
    std::iter::successors(mlir::parent(address), |op| mlir::parent(*op))
        .filter(|op| is_module(*op))
        .flat_map(|module| mlir::own_blocks(module).into_iter().flat_map(mlir::ops))
        .find(|op| mlir::text_of(*op, "sym_name").is_some_and(|declared| declared == name))
}
