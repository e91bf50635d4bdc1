//! LLVM has no instruction that puts one lane into a register for two, and aborts when it comes to need one. It does
//! so to set the last of an odd number of lanes, and to lengthen a vector that fills half of such a register. From
//! sm_100 on, a pair of words is one too, and so loading a vector of five to seven bytes needs it.
//!
//! The whole vector is put together again, or loaded lane by lane.

use super::{
    Outcome,
    support::{hidden, inside},
};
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
        (is_cut && width.is_multiple_of(8) && (33..64).contains(&layout.bits(ty)))
            .then(|| b.gather(ty, (0..ty.parts()).map(lane)))
    });
    module.replace(&[Op::SHUFFLE], |b, shuffle| {
        let [first, second] = shuffle.operands()[..] else { return None };
        let (ty, count, bits) =
            (shuffle.value().llvm_type(), first.llvm_type().parts(), layout.bits(first.llvm_type()));
        let is_half = bits == 16 || bits == 32 && machine.sm() >= PAIRS_OF_WORDS_SINCE;
        let whole = b.int(layout.bits(ty.lane()) as u32);
        // In plain sight, the lanes would be joined into a shuffle again.
        let lane = |chosen: Option<u64>| {
            let Some(at) = chosen else { return ty.lane().poison() };
            let own = b.cast(Op::BITCAST, b.part(if at < count { first } else { second }, at % count), whole);
            b.cast(Op::BITCAST, b.resize(hidden(b, b.resize(own, b.int(32))), whole), ty.lane())
        };
        (is_half && ty.parts() > count && !matches!(ty.lane().shape(), Shape::Pointer(_)))
            .then(|| b.gather(ty, shuffle.chosen_lanes().into_iter().map(lane)))
    });
    module.replace(&[Op::INSERTELEMENT], |b, insertion| {
        let [vector, lane, index] = insertion.operands()[..] else { return None };
        let last = index.number().filter(|index| index % 2 == 0 && index + 1 == vector.llvm_type().parts())?;
        Some(b.gather(vector.llvm_type(), (0..last).map(|index| b.part(vector, index)).chain([lane])))
    });
    Ok(())
}
