//! LLVM writes every `atomicrmw` that PTX has as a bare `atom`, which is relaxed, and atomic for one GPU alone.
//! So a lock lets accesses out, and the host can lose an update.
//!
//! One that promises more becomes assembly with its ordering and its scope. LLVM's loops round `cmpxchg` keep both.

use super::{
    Outcome,
    missing_fences::ORDERED_SINCE,
    support::{points_into, register},
};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Ordering, Scope, Shape};
use nvvm_model::op::Space;

const SCOPES_SINCE: u16 = 60;

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if machine.sm() < SCOPES_SINCE || !module.all(&[Op::ATOMICRMW]).into_iter().any(promises_more) {
        return Ok(());
    }
    // This leaves only the forms that PTX has, and some of them are new: `or` on a byte becomes `or` on its word.
    machine.run_passes(module, "function(atomic-expand,infer-address-spaces)")?;
    module.replace(&[Op::ATOMICRMW], |b, atomic| {
        let [address, mut value] = atomic.operands()[..] else { return None };
        let ty = value.llvm_type();
        let operation = operation(atomic).filter(|_| promises_more(atomic))?;
        let ordering = match atomic.ordering() {
            _ if machine.sm() < ORDERED_SINCE => "",
            Ordering::NotAtomic | Ordering::Relaxed => ".relaxed",
            Ordering::Acquire => ".acquire",
            Ordering::Release => ".release",
            Ordering::AcquireRelease | Ordering::Sequential => ".acq_rel",
        };
        let scope = match atomic.scope() {
            Scope::Thread | Scope::Block => "cta",
            Scope::Cluster => "cluster",
            Scope::Device => "gpu",
            Scope::System => "sys",
        };
        let (_, space) = SPACES.into_iter().find(|(space, _)| points_into(address, *space))?;
        if atomic.update() == Some("sub") {
            value = b.binary(Op::SUB, ty.zero(), value);
        }
        let text = format!("atom{ordering}.{scope}{space}.{operation} $0, [$1], $2;");
        Some(b.assembly(&text, &format!("={0},l,{0},~{{memory}}", register(ty)), ty, &[address, value]))
    });
    Ok(())
}

const SPACES: [(Space, &str); 4] = [
    (Space::Generic, ""),
    (Space::Global, ".global"),
    (Space::Shared, ".shared"),
    (Space::Cluster, ".shared::cluster"),
];

fn promises_more(atomic: Instruction) -> bool {
    let is_on_chip = |address| points_into(address, Space::Shared) || points_into(address, Space::Cluster);
    atomic.ordering() > Ordering::Relaxed
        || atomic.scope() == Scope::System && !atomic.address().is_some_and(is_on_chip)
}

/// The end of the instruction's name. LLVM writes the exchange of 128 bits rightly.
fn operation(atomic: Instruction) -> Option<String> {
    let bits = match atomic.value().llvm_type().shape() {
        Shape::Half => return Some("add.noftz.f16".into()),
        Shape::BFloat => return Some("add.noftz.bf16".into()),
        Shape::Int(32) | Shape::Float => 32,
        Shape::Int(64) | Shape::Double | Shape::Pointer(_) => 64,
        _ => return None,
    };
    let name = match atomic.update()? {
        "xchg" => "exch.b",
        "add" | "sub" => "add.u",
        "fadd" => "add.f",
        "and" => "and.b",
        "or" => "or.b",
        "xor" => "xor.b",
        "max" => "max.s",
        "min" => "min.s",
        "umax" => "max.u",
        "umin" => "min.u",
        "uinc_wrap" => "inc.u",
        "udec_wrap" => "dec.u",
        _ => return None,
    };
    Some(format!("{name}{bits}"))
}
