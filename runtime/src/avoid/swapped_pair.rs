//! From sm_100 on a `<2 x i32>` lives in one register, and LLVM aborts when it has to swap the bytes of its lanes.
//!
//! Each lane is swapped by itself.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::CALL], |b, call| {
        let ty = call.value().llvm_type();
        let is_of_words = ty.parts() > 1 && ty.lane().shape() == Shape::Int(32);
        (is_of_words && call.intrinsic()? == "llvm.bswap")
            .then(|| b.each_lane(ty, &call.operands(), |lane| b.intrinsic("llvm.bswap", &[ty.lane()], lane).value()))
    });
    Ok(())
}
