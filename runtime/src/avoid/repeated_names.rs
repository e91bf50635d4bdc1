//! LLVM copies assembly when it unrolls or inlines, and ptxas refuses a label or a register that is declared twice.

use super::Outcome;
use crate::ffi::llvm::{Attribute, Function, Machine, Module};
use nvvm_model::recognise::{Scoping, scopings};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let calls = module.functions().flat_map(Function::calls);
    let (calls, texts): (Vec<_>, Vec<String>) = calls.filter_map(|call| Some((call, call.assembly()?))).unzip();
    for (call, scoping) in calls.into_iter().zip(scopings(&Vec::from_iter(texts.iter().map(String::as_str)))) {
        match scoping {
            Some(Scoping::Enclosed(text)) => call.set_assembly(&text),
            // The first binds the optimiser, and the second the code generator.
            Some(Scoping::OneCopy) => {
                [Attribute::named("noduplicate"), Attribute::CONVERGENT].into_iter().for_each(|mark| call.add(mark));
            }
            None => {}
        }
    }
    Ok(())
}
