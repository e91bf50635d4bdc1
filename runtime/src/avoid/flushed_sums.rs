//! `atomicrmw fadd` becomes `atom.add.f32`, which takes subnormal numbers in global memory for zero, even in a
//! function that keeps them.
//!
//! That changes no sum with an addend of 2^-100 or more: a subnormal number is less than a quarter of its last bit,
//! and what cancels it leaves a multiple of 2^-124. So only a smaller addend goes round a loop with `atom.cas`.

use super::{
    Outcome,
    relaxed_atomics::qualifiers,
    support::{flushes_floats, points_into},
};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Shape};
use nvvm_model::op::Space;

const LEAST_SAFE: f32 = f32::from_bits((127 - 100) << 23);

fn is_at_risk(atomic: Instruction) -> bool {
    let [address, addend] = atomic.operands()[..] else { return false };
    atomic.update() == Some("fadd")
        && addend.llvm_type().shape() == Shape::Float
        && addend.real().is_none_or(|real| real.abs() < LEAST_SAFE.into())
        && (points_into(address, Space::Global) || points_into(address, Space::Generic))
        && !flushes_floats(atomic.function())
}

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if !module.all(&[Op::ATOMICRMW]).into_iter().any(is_at_risk) {
        return Ok(());
    }
    machine.run_passes(module, "function(infer-address-spaces)")?;
    module.replace(&[Op::ATOMICRMW], |b, atomic| {
        let operands = is_at_risk(atomic).then(|| atomic.operands())?;
        let space = if points_into(operands[0], Space::Global) { ".global" } else { "" };
        let text = exact_sum(&format!("atom{}{space}", qualifiers(atomic, machine)), atomic.ordering().releases());
        Some(b.assembly(&text, "=f,l,f,~{memory}", operands[1].llvm_type(), &operands))
    });
    Ok(())
}

fn exact_sum(atom: &str, must_write: bool) -> String {
    // Zero is a common addend. It leaves nearly every value as it is, so one look will do, however busy the word is.
    let unless_same =
        if must_write { "" } else { "add.rn.f32 %sum, %seen, $2; setp.ne.and.b32 %more, %sum, %seen, %more;" };
    let least = LEAST_SAFE.to_bits();
    format!(
        "{{ .reg .pred %more; .reg .b32 %seen, %guess, %sum;
        abs.f32 %sum, $2; setp.lt.f32 %more, %sum, 0f{least:08X};
        @!%more {atom}.add.f32 %seen, [$1], $2;
        @!%more bra SUMMED;
        mov.b32 %seen, 0x80000000;
        AGAIN: mov.b32 %guess, %seen; add.rn.f32 %sum, %guess, $2;
        {atom}.cas.b32 %seen, [$1], %guess, %sum;
        setp.ne.b32 %more, %seen, %guess; {unless_same}
        @%more bra AGAIN;
        SUMMED: mov.b32 $0, %seen; }}"
    )
}
