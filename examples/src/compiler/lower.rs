//! Turns a program into a kernel. `Lower` emits every op, which leaves the constants and the parameters.

use super::ir::{Inst, Statement};
use nvvm_ops::{Target, kernel::*};

pub fn lower<'c>(context: &'c Context, file: &str, program: &[Statement], target: Target) -> Result<GpuModule<'c>> {
    let module = GpuModule::new(context, &nvvm_ops::registry(), target)?;
    module.kernel("main_kernel").threads([32, 1, 1]).params::<[Ptr<Global>; 3]>().body(|entry, parameters| {
        let mut values: Vec<Value> = Vec::new();
        for Statement { inst, line } in program {
            let b = &entry.located(file, *line, 1);
            let results = inst.lower(b, |id| values[*id])?;
            values.push(match *inst {
                Inst::Int(number) => b.constant(number)?.into(),
                Inst::Float(number) => b.constant(number)?.into(),
                Inst::Parameter(index) => parameters[index].into(),
                // Nothing uses a store, so any value may stand in its place.
                Inst::Store { value, .. } => values[value],
                _ => results.expect("the rest are ops")[0],
            });
        }
        Ok(())
    })?;
    Ok(module)
}
