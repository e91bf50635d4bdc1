//! LLVM reads a `byval` parameter in place unless it sees a use that needs a copy. It overlooks atomics and
//! comparisons, and crashes on them. It also takes a pointer in a kernel's parameter for one to global memory,
//! even after the kernel has stored another there.
//!
//! So such a parameter is copied to the stack here.

use super::{
    Outcome,
    support::{ADDRESSING, destinations},
};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Shape, Side, Value};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let (b, layout) = (module.builder(), module.layout());
    for function in module.functions() {
        let Some(first) = function.instructions().next() else { continue };
        for (index, parameter) in function.parameters().enumerate() {
            let Some((ty, alignment)) = function.passed_by_value(index) else { continue };
            // The address of a grid constant matters, and nothing may write there.
            if function.parameter_has_setting(index, "nvvm.grid_constant")
                || !destinations(parameter, ADDRESSING).into_iter().any(needs_copy)
            {
                continue;
            }
            let alignment = alignment.unwrap_or(layout.alignment(ty));
            let copy = b.place(Side::Before, first).stack_slot(ty, b.index(1), alignment);
            parameter.replace_uses(copy);
            b.move_bytes((copy, alignment), (parameter, alignment), b.index(layout.size(ty)), false);
        }
    }
    Ok(())
}

fn needs_copy((user, address): (Instruction, Value)) -> bool {
    match user.op() {
        Op::STORE => user.address() == Some(address) && matches!(user.operands()[1].lane_shape(), Shape::Pointer(_)),
        Op::LOAD | Op::CALL | Op::PTRTOINT | Op::RET => false,
        _ => true,
    }
}
