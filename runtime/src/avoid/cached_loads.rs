//! LLVM reads all memory that it takes for unchanging through the read-only cache, even by a volatile or atomic load.
//! That loses `volatile`, and crashes on an atomic.
//!
//! Such a load says that the memory may change, so what claims the opposite is withdrawn.

use super::{
    Outcome,
    support::{ADDRESSING, destinations, points_into},
};
use crate::ffi::llvm::{Attribute, Instruction, Machine, Module, Op, Value};
use nvvm_model::op::Space;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let loads = Vec::from_iter(module.all(&[Op::LOAD]).into_iter().filter(|load| must_see_changes(*load)));
    if loads.is_empty() {
        return Ok(());
    }
    loads.into_iter().for_each(|load| load.remove_metadata("invariant.load"));
    let may_change = |base: Value| destinations(base, ADDRESSING).into_iter().any(|(user, _)| must_see_changes(user));
    let noalias = Attribute::named("noalias");
    for kernel in module.functions().filter(|function| function.is_kernel()) {
        for (index, parameter) in kernel.parameters().enumerate() {
            if kernel.parameter_has(index, noalias) && may_change(parameter) {
                kernel.withdraw_from_parameter(index, noalias);
            }
        }
    }
    for variable in module.variables() {
        if variable.is_read_only() && !points_into(variable.value(), Space::Constant) && may_change(variable.value()) {
            variable.make_writable();
        }
    }
    Ok(())
}

fn must_see_changes(access: Instruction) -> bool {
    access.op() == Op::LOAD && !access.is_plain_access()
}
