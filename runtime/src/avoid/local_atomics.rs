//! `atom` cannot reach a thread's stack, but LLVM writes it for a `cmpxchg` there, and for any atomic when it does not
//! optimise. No other thread sees the stack, so a load and a store do the same.
//!
//! An atomic load or store that may lead to the stack or elsewhere must stay one. The optimiser and the code
//! generator both cut a stack array up without a thought for its alignment, unless its address escapes into assembly.

use super::{
    Outcome,
    support::{Origins, points_into},
};
use crate::ffi::llvm::{Builder, Machine, Module, Op, Ordering, Side, Test, Value};
use nvvm_model::op::Space;

const ATOMICS: &[Op] = &[Op::ATOMICRMW, Op::CMPXCHG];

pub fn keep_aligned(module: &mut Module, _: &Machine) -> Outcome {
    if module.all(&[Op::ALLOCA]).is_empty() {
        return Ok(());
    }
    let (b, mut origins) = (module.builder(), Origins::default());
    for access in module.all(&[Op::LOAD, Op::STORE]).into_iter().filter(|own| own.ordering() != Ordering::NotAtomic) {
        let Some(address) = access.address().filter(|address| points_into(*address, Space::Generic)) else { continue };
        let origin = origins.of(address);
        let is_from_host = origin.op().is_none() && access.function().is_kernel();
        if !is_from_host && !origin.is_constant() && origin.op() != Some(Op::ALLOCA) {
            b.place(Side::Before, access).assembly("", "l,~{memory}", b.void(), &[address]);
        }
    }
    Ok(())
}

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if module.all(ATOMICS).is_empty() {
        return Ok(());
    }
    machine.run_passes(module, "function(infer-address-spaces)")?;
    module.replace(ATOMICS, |b, atomic| {
        let (operands, alignment) = (atomic.operands(), atomic.alignment());
        let address = atomic.address().filter(|address| points_into(*address, Space::Local))?;
        let old = b.load(operands[1].llvm_type(), address, alignment).value();
        let (new, result) = match atomic.update() {
            Some(update) => (updated(b, update, old, operands[1]), old),
            None => {
                let is_expected = b.compare(old, Test::Equal, operands[1]);
                (b.select(is_expected, operands[2], old), b.gather(atomic.value().llvm_type(), [old, is_expected]))
            }
        };
        b.store(new, address, alignment);
        Some(result)
    });
    Ok(())
}

fn updated<'m>(b: &Builder<'m>, update: &str, old: Value<'m>, value: Value<'m>) -> Value<'m> {
    let ty = old.llvm_type();
    let binary = |op| b.binary(op, old, value);
    let intrinsic = |name| b.intrinsic(name, &[ty], &[old, value]).value();
    let plus = |step| b.binary(Op::ADD, old, ty.number(step));
    match update {
        "add" => binary(Op::ADD),
        "sub" => binary(Op::SUB),
        "and" => binary(Op::AND),
        "nand" => b.binary(Op::XOR, binary(Op::AND), ty.number(-1)),
        "or" => binary(Op::OR),
        "xor" => binary(Op::XOR),
        "max" => intrinsic("llvm.smax"),
        "min" => intrinsic("llvm.smin"),
        "umax" => intrinsic("llvm.umax"),
        "umin" => intrinsic("llvm.umin"),
        "fadd" => binary(Op::FADD),
        "fsub" => binary(Op::FSUB),
        "fmax" => intrinsic("llvm.maxnum"),
        "fmin" => intrinsic("llvm.minnum"),
        "fmaximum" => intrinsic("llvm.maximum"),
        "fminimum" => intrinsic("llvm.minimum"),
        "uinc_wrap" => b.select(b.compare(old, Test::AtLeast, value), ty.zero(), plus(1)),
        // Zero less one is the largest number, so one test covers both ends.
        "udec_wrap" => b.select(b.compare(plus(-1), Test::AtLeast, value), value, plus(-1)),
        "usub_cond" => b.select(b.compare(old, Test::AtLeast, value), binary(Op::SUB), old),
        "usub_sat" => intrinsic("llvm.usub.sat"),
        _ => value,
    }
}
