//! Readies LLVM's own math ops for the conversion of `gpu` and `math`, which refuses a module that has them.

use crate::{
    build::{dialects, emit},
    ffi::{
        Trash,
        mlir::{self, Ctx, Op},
    },
};
use melior::ir::operation::OperationLike;
use nvvm_model::{
    Result,
    plan::{call_attributes, quote},
};

/// The conversion makes this a call to libdevice's `fmod`.
pub const REMAINDER: &str = "arith.remf";

#[rustfmt::skip]
const REFUSED: [&str; 16] = [
    "ceil", "copysign", "cos", "exp", "exp2", "fabs", "floor", "fma", "log", "log10", "log2", "pow", "round",
    "roundeven", "sin", "sqrt",
];

/// Turns each refused op into a call to its intrinsic, which the conversion leaves alone.
pub fn call_by_name(root: Op) -> Result<()> {
    let (context, mut trash) = (Ctx::of(root), Trash::default());
    let refused = |op| Some((op, mlir::name(op).strip_prefix("llvm.intr.").filter(|name| REFUSED.contains(name))?));
    for (op, name) in mlir::walk(root).filter_map(refused).collect::<Vec<_>>() {
        let callee = ("intrin", quote(&format!("llvm.{name}")));
        let of_call = Vec::from_iter(call_attributes(op.operand_count()).into_iter().chain([callee]));
        let own = mlir::attributes(op).map(|(name, value)| (context.identifier(name), value));
        let attributes = Vec::from_iter(own.chain(emit::parse_attributes(context, &of_call)?));
        trash.replace(op, dialects::CALL_INTRINSIC, &attributes);
    }
    Ok(())
}

/// LLVM writes a remainder as a division and a product, which is wrong once the quotient is large.
pub fn make_remainders_exact(root: Op) {
    let mut trash = Trash::default();
    for op in mlir::walk(root).filter(|op| mlir::name(*op) == "llvm.frem").collect::<Vec<_>>() {
        trash.replace(op, REMAINDER, &[]);
    }
}
