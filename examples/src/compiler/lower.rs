//! Turns a program into a kernel. `Lower` emits the NVVM ops, and melior the rest.

use super::ir::{Inst, Statement};
use crate::plain::{apply, element, store};
use nvvm_ops::{
    GpuModule, Lower, Result, Target,
    kind::{F32, Global, I64, Ptr},
    melior::{
        Context,
        dialect::arith,
        ir::{Location, Value},
    },
};

const TIMINGS: usize = 2;

pub fn lower<'c>(context: &'c Context, file: &str, program: &[Statement], target: Target) -> Result<GpuModule<'c>> {
    let module = GpuModule::new(context, &nvvm_ops::registry(), target)?;
    let kernel = module.kernel("main_kernel").threads([32, 1, 1]);
    kernel.param::<Ptr<Global>>().param::<Ptr<Global>>().param::<Ptr<Global>>().body(|entry, params| {
        let mut values: Vec<Value> = Vec::new();
        for Statement { inst, line } in program {
            let b = &entry.at_ref(entry.block(), Location::new(context, file, *line, 1));
            values.push(match (inst.lower(b, |id| values[*id])?, inst) {
                (Some(results), _) => results[0],
                (_, &Inst::Int(number)) => b.constant(number)?.into(),
                (_, &Inst::Float(number)) => b.constant(number)?.into(),
                (_, &Inst::Element { parameter: TIMINGS, index }) => element::<I64>(b, params[TIMINGS], values[index])?,
                (_, &Inst::Element { parameter, index }) => element::<F32>(b, params[parameter], values[index])?,
                (_, &Inst::Add(left, right)) => apply(b, arith::addf, values[left], values[right])?,
                (_, &Inst::Mul(left, right)) => apply(b, arith::mulf, values[left], values[right])?,
                (_, &Inst::Elapsed { from, to }) => apply(b, arith::subi, values[to], values[from])?,
                (_, &Inst::Store { value, addr }) => {
                    store(b, values[value], values[addr]);
                    values[value]
                }
                (None, Inst::Thread | Inst::Now | Inst::Load { .. } | Inst::Shuffle { .. }) => {
                    unreachable!("`Lower` builds every NVVM op")
                }
            });
        }
        Ok(())
    })?;
    Ok(module)
}
