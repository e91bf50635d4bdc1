//! MLIR folds constants while it translates, and so meets the fault of [`packed_lanes`](super::packed_lanes) before
//! that rewrite can run.
//!
//! Such a cast goes through one integer, which is folded rightly. This rewrite comes after MLIR's conversions, which
//! would join the two casts again.

use crate::{
    expand::types,
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::{ValueLike, operation::OperationLike};

const BITCAST: &str = "llvm.bitcast";

pub fn cast_through_integers(root: Op) {
    for cast in Vec::from_iter(mlir::walk(root).filter(|op| mlir::name(*op) == BITCAST)) {
        split(cast);
    }
}

fn split(cast: Op) -> Option<()> {
    let (source, result) = (cast.operand(0).ok()?, mlir::each_result(cast).next()?);
    let shape = |ty: String| Some((types::lanes(&ty)?, types::bits(types::element(&ty))?));
    let ((lanes, from), (_, to)) = (shape(source.r#type().to_string())?, shape(result.r#type().to_string())?);
    if from.is_multiple_of(to) || to.is_multiple_of(from) {
        return None;
    }
    let whole = Ctx::of(cast).ty(&format!("i{}", u64::from(lanes) * u64::from(from)))?;
    let first = mlir::create(cast.location(), BITCAST, &[source], &[], &[whole]);
    let first = mlir::insert((mlir::block_of(cast)?, Some(cast)), first);
    mlir::set_operand(cast, 0, mlir::each_result(first).next()?);
    Some(())
}
