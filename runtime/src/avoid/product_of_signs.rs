//! The optimiser takes the product of lanes that are each 0 or -1 to be 0 or 1, however many there are.
//!
//! An odd number of lanes is multiplied one by one.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op};

const PRODUCT: &str = "llvm.vector.reduce.mul";

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::CALL], |b, call| {
        let vector = call.value().operand(0).filter(|vector| vector.llvm_type().parts() % 2 == 1)?;
        let lanes = (0..vector.llvm_type().parts()).map(|index| b.part(vector, index));
        (call.intrinsic()? == PRODUCT).then(|| lanes.reduce(|product, lane| b.binary(Op::MUL, product, lane)))?
    });
    Ok(())
}
