//! LLVM has no instruction that puts one lane into a register for two, and aborts when it comes to need one. It does
//! so to set the last of an odd number of lanes and, from sm_100 on, to load a vector of five to seven bytes.
//!
//! The whole vector is put together again, or loaded lane by lane.

use super::{Outcome, support::inside};
use crate::ffi::llvm::{Machine, Module, Op, Shape};

const PAIRS_OF_WORDS_SINCE: u16 = 100;

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    let layout = module.layout();
    module.replace(&[Op::LOAD], |b, load| {
        let ty = load.value().llvm_type();
        let is_cut =
            machine.sm() >= PAIRS_OF_WORDS_SINCE && matches!(ty.shape(), Shape::Vector(..)) && load.alignment() < 8;
        let width = layout.bits(ty.lane());
        let lane = |index: u64| {
            let (address, alignment) = inside(b, load, index * width / 8);
            b.load(ty.lane(), address, alignment).behave_like(load).value()
        };
        (is_cut && width % 8 == 0 && (33..64).contains(&layout.bits(ty)))
            .then(|| b.gather(ty, (0..ty.parts()).map(lane)))
    });
    module.replace(&[Op::INSERTELEMENT], |b, insertion| {
        let [vector, lane, index] = insertion.operands()[..] else { return None };
        let last = index.number().filter(|index| index % 2 == 0 && index + 1 == vector.llvm_type().parts())?;
        Some(b.gather(vector.llvm_type(), (0..last).map(|index| b.part(vector, index)).chain([lane])))
    });
    Ok(())
}
