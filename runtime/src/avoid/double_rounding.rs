//! Where the GPU lacks an instruction that gives a 16-bit float, LLVM rounds to `f32` and then again. The first
//! rounding can make a tie that was not there. That is so for an integer that becomes a `bf16`, and for `fma`.
//!
//! A first rounding to odd makes no tie.

use super::{
    Outcome,
    support::{instruction, rounded_to_odd, widened},
};
use crate::ffi::llvm::{Machine, Module, Op, Shape, Value};

pub const HALF_ARITHMETIC_SINCE: u16 = 53;
pub const BFLOAT_FMA_SINCE: u16 = 80;
pub const BFLOAT_ARITHMETIC_SINCE: u16 = 90;

/// An `f32` holds every integer of so many bits.
const EXACT_BITS: u32 = 24;

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    if machine.sm() < BFLOAT_ARITHMETIC_SINCE {
        mend_conversions(module);
    }
    if machine.sm() < BFLOAT_FMA_SINCE {
        mend_fma(module, machine.sm());
    }
    Ok(())
}

fn mend_conversions(module: &mut Module) {
    module.replace(&[Op::SITOFP, Op::UITOFP], |b, conversion| {
        let (ty, is_signed) = (conversion.value().llvm_type(), conversion.op() == Op::SITOFP);
        let integer = conversion.value().operand(0).filter(|_| ty.lane().shape() == Shape::BFloat)?;
        let Shape::Int(width @ ..=64) = integer.lane_shape() else { return None };
        let (extend, sign) = if is_signed { (Op::SEXT, 's') } else { (Op::ZEXT, 'u') };
        let width = width.next_power_of_two();
        (magnitude_bits(integer, is_signed, 4) > EXACT_BITS).then(|| {
            b.each_lane(ty, &[integer], |lane| {
                let lane = b.cast(extend, lane[0], b.int(width));
                let convert = |mode: &str| instruction(b, &format!("cvt.{mode}.f32.{sign}{width}"), b.float(), &[lane]);
                b.cast(Op::FPTRUNC, rounded_to_odd(b, convert), ty.lane())
            })
        })
    });
}

fn mend_fma(module: &mut Module, sm: u16) {
    module.replace(&[Op::CALL], |b, call| {
        let ty = call.value().llvm_type();
        let is_missing =
            ty.lane().shape() == Shape::BFloat || ty.lane().shape() == Shape::Half && sm < HALF_ARITHMETIC_SINCE;
        (is_missing && matches!(&*call.intrinsic()?, "llvm.fma" | "llvm.fmuladd")).then(|| {
            b.each_lane(ty, &call.operands(), |operands| {
                let operands = Vec::from_iter(operands.iter().map(|operand| widened(b, *operand)));
                let fma = |mode: &str| instruction(b, &format!("fma.{mode}.f32"), b.float(), &operands);
                b.cast(Op::FPTRUNC, rounded_to_odd(b, fma), ty.lane())
            })
        })
    });
}

/// The integer's magnitude is at most two to this power. Unpacked weights are small, and need no repair.
fn magnitude_bits(integer: Value, is_signed: bool, depth: u32) -> u32 {
    let Shape::Int(width) = integer.lane_shape() else { return u32::MAX };
    let bits_of = |number: u64| u64::BITS - number.leading_zeros();
    let operand = |index, is_signed| Some(magnitude_bits(integer.operand(index)?, is_signed, depth - 1));
    let known = || match integer.op().filter(|_| depth > 0) {
        Some(Op::ZEXT) => operand(0, false),
        Some(Op::SEXT) if is_signed => operand(0, true),
        Some(Op::AND) => integer.operand(1)?.largest().map(bits_of),
        Some(Op::LSHR) => width.checked_sub(integer.operand(1)?.number()? as u32),
        Some(Op::ASHR) if is_signed => width.checked_sub(integer.operand(1)?.number()? as u32),
        Some(Op::ADD | Op::SUB) if is_signed => Some(operand(0, true)?.max(operand(1, true)?) + 1),
        _ => {
            let number = integer.number()?;
            let negated = number.wrapping_neg() & u64::MAX >> (u64::BITS - width);
            Some(bits_of(if is_signed { number.min(negated) } else { number }))
        }
    };
    known().map_or(width, |bits| bits.min(width))
}
