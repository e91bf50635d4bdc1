//! MLIR computes `math.fma` on 16-bit floats with libdevice's `fmaf`, and so rounds twice.
//!
//! LLVM's own `fma` rounds once. This rewrite comes before MLIR's conversions.

use crate::ffi::{
    Trash,
    mlir::{self, Op},
};
use melior::ir::ValueLike;

pub fn keep_fma_narrow(root: Op) {
    let mut trash = Trash::default();
    for op in Vec::from_iter(mlir::walk(root).filter(|op| mlir::name(*op) == "math.fma")) {
        let ty: String = mlir::each_result(op).map(|result| result.r#type().to_string()).collect();
        if ty.trim_end_matches('>').ends_with("f16") {
            // LLVM's vectors have one dimension.
            let needs_unrolling = ty.starts_with("vector") && ty.matches('x').count() != 1;
            trash.replace(op, if needs_unrolling { "vector.fma" } else { "llvm.intr.fma" }, &[]);
        }
    }
}
