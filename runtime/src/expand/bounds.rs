//! MLIR cuts the `upper_bound` of `gpu.block_id` and its kin to 32 bits, and LLVM then trusts the false bound.

use super::{
    Expansion, Need, Outcome,
    code::{self, Code},
};
use crate::ffi::mlir::{self, Op};
use nvvm_model::Result;

pub const BOUND: Expansion = Expansion { need, apply };

const ATTRIBUTE: &str = "upper_bound";

fn need(op: Op) -> Option<Need> {
    // For a size, MLIR adds one to the bound and stops at the largest `i32`, which is a size that a grid can have.
    let is_cut = code::number(op, ATTRIBUTE)?.cast_unsigned() >= i32::MAX as u64;
    is_cut.then_some(Need::Wrong("its `upper_bound` is cut to 32 bits, and LLVM takes larger values to be impossible"))
}

/// So large a bound says nothing that LLVM does not know.
fn apply(code: &Code) -> Result<Outcome> {
    mlir::remove_attribute(code.op, ATTRIBUTE);
    Ok(Outcome::Operands(Vec::new()))
}
