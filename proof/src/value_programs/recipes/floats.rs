//! Arithmetic on floats.

use crate::value_programs::{
    ty::{Ty, Value},
    writer::Writer,
};
use nvvm_model::does::Format;

/// MLIR's name for each, and the C library's.
#[rustfmt::skip]
const APPROXIMATE: &[(&str, &str)] = &[
    ("exp", "exp"), ("exp2", "exp2"), ("expm1", "expm1"), ("log", "log"), ("log2", "log2"), ("log10", "log10"),
    ("log1p", "log1p"), ("sin", "sin"), ("cos", "cos"), ("tan", "tan"), ("asin", "asin"), ("acos", "acos"),
    ("atan", "atan"), ("sinh", "sinh"), ("cosh", "cosh"), ("tanh", "tanh"), ("asinh", "asinh"), ("acosh", "acosh"),
    ("atanh", "atanh"), ("cbrt", "cbrt"), ("erf", "erf"), ("erfc", "erfc"), ("atan2", "atan2"), ("powf", "pow"),
];

/// Extends or rounds a float.
pub fn reformat(w: &mut Writer, value: Value, to: Format) -> Value {
    match to.bits().cmp(&value.ty.bits()) {
        _ if value.ty.format() == Some(to) => value,
        std::cmp::Ordering::Equal => {
            let wide = reformat(w, value, Format::F32);
            reformat(w, wide, to)
        }
        order => w.apply(if order.is_gt() { "arith.extf" } else { "arith.truncf" }, &[value], value.ty.of_floats(to)),
    }
}

pub fn arithmetic(w: &mut Writer) {
    let a = w.any(Ty::is_float);
    let op = w.pick(&["arith.addf", "arith.subf", "arith.mulf", "arith.divf", "llvm.fadd", "llvm.fsub", "llvm.fmul"]);
    let b = w.operand(a.ty);
    let result = if w.one_in(4) { w.binary(op, b, a) } else { w.binary(op, a, b) };
    w.keep(result);
}

pub fn remainder(w: &mut Writer) {
    let a = w.any(|ty| ty.is_float() && ty.is_small());
    let (op, b) = (w.pick(&["arith.remf", "llvm.frem"]), w.operand(a.ty));
    let result = w.binary(op, a, b);
    w.keep(result);
}

/// `a * b + c` of 16-bit floats. The product is exact in an `f64`, and a sum that is rounded to odd can be rounded again.
fn fused_exactly(w: &mut Writer, operands: [Value; 3], format: Format) -> Value {
    let [a, b, c] = operands.map(|one| reformat(w, one, Format::F64));
    let product = w.binary("arith.mulf", a, b);
    let sum = w.binary("arith.addf", product, c);
    let of_c = w.binary("arith.subf", sum, product);
    let of_product = w.binary("arith.subf", sum, of_c);
    let [first, second] = [(product, of_product), (c, of_c)].map(|(whole, kept)| w.binary("arith.subf", whole, kept));
    let (lost, zero) = (w.binary("arith.addf", first, second), w.float(sum.ty, 0.0));
    let (is_inexact, bits) = (w.compare("one", lost, zero), w.apply("arith.bitcast", &[sum], sum.ty.of_ints(64)));
    let [lost_sign, sum_sign] = [lost, sum].map(|one| w.compare("olt", one, zero));
    let is_too_large = w.binary("arith.xori", lost_sign, sum_sign);
    let step = w.resize(is_too_large, 64, false);
    let cut = w.binary("arith.subi", bits, step);
    let odd = w.with_number("arith.ori", cut, 1);
    let chosen = w.select(is_inexact, odd, bits);
    let whole = w.apply("arith.bitcast", &[chosen], sum.ty);
    reformat(w, whole, format)
}

pub fn fused(w: &mut Writer) {
    let a = w.any(|ty| ty.is_float() && ty.lanes <= 16);
    let (op, operands) = (w.pick(&["math.fma", "llvm.intr.fma"]), [a, w.operand(a.ty), w.operand(a.ty)]);
    let fused = |w: &mut Writer| w.apply(op, &operands, a.ty);
    let result = match a.ty.format().filter(|format| format.bits() == 16) {
        Some(format) => w.mended(fused, |w| fused_exactly(w, operands, format)),
        None => fused(w),
    };
    w.keep(result);
}

pub fn of_one(w: &mut Writer) {
    let a = w.any(|ty| ty.is_float() && ty.lanes <= 16);
    let math = ["math.absf", "math.sqrt", "math.floor", "math.ceil", "math.trunc", "math.round", "math.roundeven"];
    let op = if w.one_in(4) { "arith.negf" } else { w.pick(&math) };
    let op = if w.one_in(3) { op.replace("math.absf", "math.fabs").replace("math.", "llvm.intr.") } else { op.into() };
    let result = w.apply(&op, &[a], a.ty);
    w.keep(result);
}

pub fn extreme(w: &mut Writer) {
    let a = w.any(Ty::is_float);
    let op = w.pick(&["arith.minimumf", "arith.maximumf", "arith.minnumf", "arith.maxnumf", "math.copysign"]);
    let b = w.operand(a.ty);
    let result = if op.contains("num") {
        // What these make of a signalling NaN is open, and so is which of two zeros they give.
        let (a, b, zero) = (w.settled(a), w.settled(b), w.float(a.ty, 0.0));
        let any = w.binary(op, a, b);
        w.binary("arith.addf", any, zero)
    } else if op == "math.copysign" {
        let b = w.settled(b);
        // On the host LLVM loses the sign of a `bf16`.
        let by_bits = |w: &mut Writer| {
            let [size, sign] = [a, b].map(|one| w.apply("arith.bitcast", &[one], a.ty.of_ints(a.ty.bits())));
            let top = -1 << (a.ty.bits() - 1);
            let (size, sign) = (w.with_number("arith.andi", size, !top), w.with_number("arith.andi", sign, top));
            let both = w.binary("arith.ori", size, sign);
            w.apply("arith.bitcast", &[both], a.ty)
        };
        w.mended(|w| w.binary(op, a, b), by_bits)
    } else {
        w.binary(op, a, b)
    };
    w.keep(result);
}

pub fn class(w: &mut Writer) {
    const INFINITIES: u32 = 0x204;
    let a = w.any(Ty::is_float);
    let flags = a.ty.of_ints(1);
    let is_among = |w: &mut Writer, classes: u32| {
        w.define(flags, format!("\"llvm.intr.is.fpclass\"({a}) <{{bit = {classes} : i32}}> : ({}) -> {flags}", a.ty))
    };
    let result = match w.random.u32(..6) {
        0 => w.apply("math.isnan", &[a], flags),
        1 => w.apply("math.isfinite", &[a], flags),
        // Stock MLIR cannot lower it.
        2 => w.either(|w| w.apply("math.isinf", &[a], flags), |w| is_among(w, INFINITIES)),
        _ => {
            // The two lowest bits would tell the kinds of NaN apart.
            let classes = w.random.u32(..256) << 2 | w.pick(&[0, 3]);
            is_among(w, classes)
        }
    };
    w.keep(result);
}

/// Its result is only near the host's, so no other step may use it.
pub fn approximate(w: &mut Writer) {
    let a = w.any(|ty| ty.is_float() && ty.lanes == 1);
    let ((op, function), own) = (w.pick(APPROXIMATE), a.ty.format().unwrap_or(Format::F32));
    let given = Vec::from_iter([a].into_iter().chain(["atan2", "pow"].contains(&function).then(|| w.operand(a.ty))));
    let operands = Vec::from_iter(given.into_iter().map(|one| w.settled(one)));
    let (format, suffix) = if own == Format::F64 { (own, "") } else { (Format::F32, "f") };
    let called = |w: &mut Writer| {
        let wide = Vec::from_iter(operands.iter().map(|one| reformat(w, *one, format).to_string()));
        let (ty, types) = (a.ty.of_floats(format), vec![format.name(); wide.len()].join(", "));
        let result =
            w.define(ty, format!("llvm.call @__nv_{function}{suffix}({}) : ({types}) -> {ty}", wide.join(", ")));
        reformat(w, result, own)
    };
    let result = w.either(|w| w.apply(&format!("math.{op}"), &operands, a.ty), called);
    w.show(result, true);
}
