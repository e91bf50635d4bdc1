//! Readies LLVM's own math ops for the conversion of `gpu` and `math`, which refuses a module that has them.

use crate::{
    build::{dialects, emit},
    ffi::{
        Trash,
        mlir::{self, Ctx, Op},
    },
};
use melior::ir::{Operation, Type, ValueLike, operation::OperationLike};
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

/// The conversion passes a call to the same intrinsic as an op that it refuses.
pub fn call_by_name(root: Op) -> Result<()> {
    let (context, mut trash) = (Ctx::of(root), Trash::default());
    let refused = |op| Some((op, mlir::name(op).strip_prefix("llvm.intr.").filter(|name| REFUSED.contains(name))?));
    for (op, name) in mlir::walk(root).filter_map(refused).collect::<Vec<_>>() {
        let operands = mlir::operands(op);
        let mut attributes =
            Vec::from_iter(mlir::attributes(op).map(|(name, value)| (context.identifier(name), value)));
        for (name, text) in
            call_attributes(operands.len()).into_iter().chain([("intrin", quote(&format!("llvm.{name}")))])
        {
            attributes.push((context.identifier(name), emit::parse_attribute(context, &text)?));
        }
        replace(
            op,
            mlir::create(op.location(), dialects::CALL_INTRINSIC, &operands, &attributes, &types(op)),
            &mut trash,
        );
    }
    Ok(())
}

/// LLVM writes a remainder as a division and a product, which is wrong once the quotient is large.
pub fn make_remainders_exact(root: Op) {
    let mut trash = Trash::default();
    for op in mlir::walk(root).filter(|op| mlir::name(*op) == "llvm.frem").collect::<Vec<_>>() {
        replace(op, mlir::create(op.location(), REMAINDER, &mlir::operands(op), &[], &types(op)), &mut trash);
    }
}

fn types<'c>(op: Op<'c, '_>) -> Vec<Type<'c>> {
    mlir::each_result(op).map(|result| result.r#type()).collect()
}

fn replace<'c: 'a, 'a>(old: Op<'c, 'a>, new: Operation<'c>, trash: &mut Trash) {
    if let Some(block) = mlir::block_of(old) {
        trash.replace(old, mlir::insert((block, Some(old)), new));
    }
}
