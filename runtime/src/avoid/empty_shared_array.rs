//! MLIR writes the launch's shared memory as a private array with no size, which LLVM makes a variable of one byte.

use super::{Outcome, support::points_into};
use crate::ffi::llvm::{Machine, Module, Shape};
use nvvm_model::op::Space;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    for array in module.variables() {
        let is_empty = matches!(array.content_type().shape(), Shape::Array(_, 0));
        if is_empty && array.value().is_private() && points_into(array.value(), Space::Shared) {
            array.make_external();
        }
    }
    Ok(())
}
