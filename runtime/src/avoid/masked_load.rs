//! A masked load with a constant mask becomes a plain one, whose other lanes hold what memory does.
//!
//! A `select` puts the given values there.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Side};

const MASKED_LOAD: &str = "llvm.masked.load";

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let b = module.builder();
    for load in
        module.all(&[Op::CALL]).into_iter().filter(|call| call.intrinsic().is_some_and(|name| name == MASKED_LOAD))
    {
        let ([_, mask, others], Some(next)) = (&load.operands()[..], load.next()) else { continue };
        if mask.is_constant() && !others.is_undefined() {
            // Moving the uses of the load moves this one too, so it is put back.
            let merged = b.place(Side::Before, next).select(*mask, load.value(), *others);
            load.value().replace_uses(merged);
            merged.instruction().into_iter().for_each(|select| select.set_operand(1, load.value()));
            load.set_operand(2, others.llvm_type().poison());
        }
    }
    Ok(())
}
