//! Where each arm of a branch has a volatile load with one use, LLVM makes them one at the join. It does so even past
//! an intrinsic with side effects, such as a clock.
//!
//! So each has a second use while the optimiser runs.

use super::{
    Outcome,
    support::{FAKE_USE, add_fake_use, calls_to},
};
use crate::ffi::llvm::{Machine, Module, Op, Side};

pub fn add_uses(module: &mut Module, _: &Machine) -> Outcome {
    let b = module.builder();
    for load in module.all(&[Op::LOAD]).into_iter().filter(|load| load.is_volatile()) {
        add_fake_use(b.place(Side::After, load), load.value());
    }
    Ok(())
}

pub fn remove_uses(module: &mut Module, _: &Machine) -> Outcome {
    module.remove(|module| calls_to(module, FAKE_USE));
    Ok(())
}
