//! LLVM takes it that nothing sees `noalias` memory on a path that never returns. So it deletes a store that a
//! thread makes before it exits, if the threads that go on overwrite the same place.
//!
//! It does keep memory up to date for a call that may throw. So one stands before each exit while the optimiser runs.

use super::{
    Outcome,
    support::{calls_to, withdraw_upwards},
};
use crate::ffi::llvm::{Attribute, Function, Instruction, Machine, Module, Op, Side};

const MARK: &str = "nvvm_ops.may_leave";

pub fn add_marks(module: &mut Module, _: &Machine) -> Outcome {
    let exits = Vec::from_iter(module.all(&[Op::CALL]).into_iter().filter(|call| may_leave(*call)));
    if exits.is_empty() || !module.functions().any(has_private_memory) {
        return Ok(());
    }
    let b = module.builder();
    for exit in &exits {
        let mark = b.place(Side::Before, *exit).call(MARK, b.void(), &[]);
        mark.callee().into_iter().for_each(|callee| callee.add(Attribute::NO_MEMORY));
    }
    for promise in ["nounwind", "willreturn"] {
        withdraw_upwards(exits.iter().map(|exit| exit.function()), Attribute::named(promise));
    }
    Ok(())
}

pub fn remove_marks(module: &mut Module, _: &Machine) -> Outcome {
    module.remove(|module| calls_to(module, MARK));
    Ok(())
}

fn may_leave(call: Instruction) -> bool {
    let ends_thread = |text: String| {
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|word| word == "exit" || word == "trap")
    };
    call.has(Attribute::named("noreturn")) || call.is_indirect_call() || call.assembly().is_some_and(ends_thread)
}

/// Whether it has a `noalias` parameter, or what inlining leaves of one.
fn has_private_memory(function: Function) -> bool {
    let mut parameters = 0..function.parameters().count();
    function.has_body()
        && (parameters.any(|index| function.parameter_has(index, Attribute::named("noalias")))
            || function.calls().any(|call| call.has_metadata("noalias")))
}
