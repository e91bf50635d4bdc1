//! LLVM converts between floats and integers of more than 64 bits by calling a library that the GPU lacks, and aborts.
//!
//! No float has more than 53 digits, so a conversion of 64 bits and a shift do the same.

use super::Outcome;
use crate::ffi::llvm::{Builder, Machine, Module, Op, Shape, Test, Type, Value};

const FRACTION_BITS: i64 = 52;
const BIAS: i64 = 1023;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::SITOFP, Op::UITOFP, Op::FPTOSI, Op::FPTOUI, Op::CALL], |b, conversion| {
        let (from, to, op) = (conversion.value().operand(0)?, conversion.value().llvm_type(), conversion.op());
        let lanes = [from.lane_shape(), to.lane().shape()];
        let is_float = |shape| matches!(shape, Shape::Half | Shape::BFloat | Shape::Float | Shape::Double);
        if !lanes.into_iter().any(is_float) || !lanes.iter().any(|shape| matches!(shape, Shape::Int(65..))) {
            return None;
        }
        let (convert, is_signed): (Conversion, _) = match (op, conversion.intrinsic().as_deref()) {
            (Op::SITOFP | Op::UITOFP, _) => (to_float, op == Op::SITOFP),
            (Op::FPTOSI | Op::FPTOUI, _) => (to_integer, op == Op::FPTOSI),
            (_, Some("llvm.fptosi.sat")) => (to_nearest_integer, true),
            (_, Some("llvm.fptoui.sat")) => (to_nearest_integer, false),
            _ => return None,
        };
        Some(b.each_lane(to, &[from], |lane| convert(b, lane[0], to.lane(), is_signed)))
    });
    Ok(())
}

type Conversion = for<'m> fn(&Builder<'m>, Value<'m>, Type<'m>, bool) -> Value<'m>;

fn width(ty: Type) -> i64 {
    if let Shape::Int(bits) = ty.shape() { bits.into() } else { 0 }
}

fn is_negative<'m>(b: &Builder<'m>, integer: Value<'m>) -> Value<'m> {
    let ty = integer.llvm_type();
    b.cast(Op::TRUNC, b.binary(Op::LSHR, integer, ty.number(width(ty) - 1)), b.int(1))
}

fn negated_if<'m>(b: &Builder<'m>, test: Value<'m>, integer: Value<'m>) -> Value<'m> {
    b.select(test, b.binary(Op::SUB, integer.llvm_type().zero(), integer), integer)
}

fn to_float<'m>(b: &Builder<'m>, integer: Value<'m>, to: Type<'m>, is_signed: bool) -> Value<'m> {
    let (ty, word, no) = (integer.llvm_type(), b.int(64), b.int(1).zero());
    let sign = if is_signed { is_negative(b, integer) } else { no };
    let size = negated_if(b, sign, integer);
    let zeros = b.resize(b.intrinsic("llvm.ctlz", &[ty], &[size, no]).value(), word);
    let excess = b.intrinsic("llvm.usub.sat", &[word], &[word.number(width(ty) - 64), zeros]).value();
    let count = b.resize(excess, ty);
    let kept = b.binary(Op::LSHR, size, count);
    // Whatever is shifted out leaves a 1 behind, so that it makes no tie.
    let is_exact = b.compare(b.binary(Op::SHL, kept, count), Test::Equal, size);
    let top = b.binary(Op::OR, b.resize(kept, word), b.select(is_exact, word.zero(), word.number(1)));
    let rounded = b.cast(Op::FPEXT, b.cast(Op::UITOFP, top, to), b.double());

    let exponent =
        b.binary(Op::ADD, b.intrinsic("llvm.umin", &[word], &[excess, word.number(BIAS)]).value(), word.number(BIAS));
    let signed = b.binary(Op::OR, exponent, b.select(sign, word.number(2 * (BIAS + 1)), word.zero()));
    let scale = b.cast(Op::BITCAST, b.binary(Op::SHL, signed, word.number(FRACTION_BITS)), b.double());
    b.cast(Op::FPTRUNC, b.binary(Op::FMUL, rounded, scale), to)
}

fn to_integer<'m>(b: &Builder<'m>, float: Value<'m>, to: Type<'m>, is_signed: bool) -> Value<'m> {
    let (double, word) = (b.cast(Op::FPEXT, float, b.double()), b.int(64));
    let size = b.intrinsic("llvm.fabs", &[b.double()], &[double]).value();
    let bits = b.cast(Op::BITCAST, size, word);
    let one = 1 << FRACTION_BITS;
    let digits = b.binary(Op::OR, b.binary(Op::AND, bits, word.number(one - 1)), word.number(one));
    let exponent = b.binary(Op::LSHR, bits, word.number(FRACTION_BITS));
    let count = b.resize(b.binary(Op::SUB, exponent, word.number(BIAS + FRACTION_BITS)), to);
    let large = b.binary(Op::SHL, b.resize(digits, to), count);
    let small = b.cast(Op::ZEXT, b.cast(Op::FPTOUI, size, word), to);
    let whole = b.select(b.compare(size, Test::AtLeast, b.double().real(one as f64)), large, small);
    if is_signed { negated_if(b, is_negative(b, b.cast(Op::BITCAST, double, word)), whole) } else { whole }
}

/// What does not fit becomes the nearer end, and NaN becomes zero.
fn to_nearest_integer<'m>(b: &Builder<'m>, float: Value<'m>, to: Type<'m>, is_signed: bool) -> Value<'m> {
    let double = b.cast(Op::FPEXT, float, b.double());
    let end = ((width(to) - i64::from(is_signed)) as f64).exp2();
    let largest = b.binary(Op::LSHR, to.number(-1), to.number(is_signed.into()));
    let (smallest, start) = (b.binary(Op::XOR, largest, to.number(-1)), if is_signed { -end } else { 0.0 });
    let mut result = b.select(b.compare(double, Test::Equal, double), to_integer(b, float, to, is_signed), to.zero());
    for (test, limit, nearest) in [(Test::AtLeast, end, largest), (Test::AtMost, start, smallest)] {
        result = b.select(b.compare(double, test, b.double().real(limit)), nearest, result);
    }
    result
}
