//! ptxas 12.9 and 13.0 fuse `mul.rn.f32x2` with `add.rn.f32x2`, though `.rn` says that each is rounded. LLVM makes
//! that pair from plain scalar code.
//!
//! Where a product of pairs reaches a sum of pairs, one of the two is done lane by lane.

use super::{Outcome, support::destinations};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Shape};
use rustc_hash::FxHashSet;

const PAIRS_SINCE: u16 = 100;

/// What ptxas can see through.
#[rustfmt::skip]
const MOVES: &[Op] = &[
    Op::SHUFFLE, Op::EXTRACTELEMENT, Op::INSERTELEMENT, Op::EXTRACTVALUE, Op::INSERTVALUE, Op::BITCAST, Op::FREEZE,
    Op::FNEG, Op::PHI, Op::SELECT,
];

const PRODUCTS: &[Op] = &[Op::FMUL];
const SUMS: &[Op] = &[Op::FADD, Op::FSUB];

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if machine.sm() < PAIRS_SINCE {
        return Ok(());
    }
    let mut chosen = FxHashSet::default();
    for product in module.all(&[Op::FMUL, Op::CALL]).into_iter().filter(|found| is_paired(*found, PRODUCTS, &["mul"])) {
        let users = destinations(product.value(), MOVES).into_iter().map(|(user, _)| user);
        let sums = users.filter(|user| is_paired(*user, SUMS, &["add", "sub"]) || is_doubling(*user));
        for sum in sums.filter(|sum| !(product.may_contract() && sum.may_contract())) {
            chosen.insert(if product.is_call() { sum } else { product }.value().id());
        }
    }
    module.replace(&[Op::FMUL, Op::FADD, Op::FSUB], |b, old| {
        let by_lane = || b.each_lane(old.value().llvm_type(), &old.operands(), |x| b.binary(old.op(), x[0], x[1]));
        chosen.contains(&old.value().id()).then(by_lane)
    });
    Ok(())
}

/// Whether it is one of these ops on a vector of `f32`, or assembly with one of these instructions on a pair.
fn is_paired(instruction: Instruction, ops: &[Op], names: &[&str]) -> bool {
    let is_named = |word: &str| word.ends_with(".f32x2") && names.iter().any(|name| word.starts_with(name));
    let ty = instruction.value().llvm_type();
    ops.contains(&instruction.op()) && ty.parts() > 1 && ty.lane().shape() == Shape::Float
        || instruction.assembly().is_some_and(|text| text.split([' ', '\t', '\n', ';', '{']).any(is_named))
}

/// The code generator writes a product with two as a sum.
fn is_doubling(product: Instruction) -> bool {
    is_paired(product, PRODUCTS, &[])
        && [2.0, -2.0].into_iter().any(|two| product.operands().contains(&product.value().llvm_type().real(two)))
}
