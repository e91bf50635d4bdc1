//! From one type to another.

use super::floats::reformat;
use crate::value_programs::{
    ty::{Ty, Value},
    writer::Writer,
};
use nvvm_model::does::Format;

pub fn resize(w: &mut Writer) {
    let a = w.any(|_| true);
    let (to, is_signed) =
        (w.alike(a.ty, |ty| ty.is_float() == a.ty.is_float() && ty.element != a.ty.element), w.random.bool());
    let result = match to.format() {
        Some(format) => reformat(w, a, format),
        None => w.resize(a, to.bits(), is_signed),
    };
    w.keep(result);
}

/// An integer as an `f64` that can be rounded again: the bits that do not fit leave a 1 behind.
fn roundable(w: &mut Writer, value: Value, is_signed: bool, op: &str) -> Value {
    let (whole, ty) = (w.resize(value, 64, is_signed), value.ty.of_floats(Format::F64));
    let low = w.with_number("arith.andi", whole, 0x7ff);
    let carried = w.with_number("arith.addi", low, 0x7ff);
    let marked = w.binary("arith.ori", whole, carried);
    let odd = w.with_number("arith.andi", marked, !0x7ff);
    let [near, far] = [whole, odd].map(|one| w.apply(op, &[one], ty));
    let (size, large) = (w.apply("math.absf", &[near], ty), w.float(ty, 40f64.exp2()));
    let is_large = w.compare("ogt", size, large);
    w.select(is_large, far, near)
}

pub fn to_float(w: &mut Writer) {
    let a = w.any(|ty| ty.is_int() && (ty.bits() <= 64 || ty.lanes == 1));
    let to = w.alike(a.ty, |ty| ty.is_float() && (ty.bits() > 16 || a.ty.bits() <= 64));
    let is_signed = w.random.bool();
    let op = if is_signed { "arith.sitofp" } else { "arith.uitofp" };
    let convert = |w: &mut Writer| w.apply(op, &[a], to);
    let exact = |w: &mut Writer| {
        let wide = roundable(w, a, is_signed, op);
        reformat(w, wide, Format::Bf16)
    };
    let result = if to.format() == Some(Format::Bf16) { w.mended(convert, exact) } else { convert(w) };
    w.keep(result);
}

pub fn to_integer(w: &mut Writer) {
    let a = w.any(Ty::is_float);
    let (to, is_signed) = (w.alike(a.ty, |ty| ty.is_int() && (ty.bits() <= 64 || a.ty.lanes == 1)), w.random.bool());
    let op = if is_signed { "fptosi" } else { "fptoui" };
    let result = if w.one_in(4) {
        w.apply(&format!("@{op}.sat"), &[a], to)
    } else {
        let (wide, end) = (reformat(w, a, Format::F64), f64::from(to.bits() - u32::from(is_signed)).exp2());
        let [low, high] = [if is_signed { -end - 1.0 } else { -1.0 }, end].map(|bound| w.float(wide.ty, bound));
        let (above, below) = (w.compare("ogt", wide, low), w.compare("olt", wide, high));
        let (fits, converted) = (w.binary("arith.andi", above, below), w.apply(&format!("arith.{op}"), &[a], to));
        let other = w.operand(to);
        w.select(fits, converted, other)
    };
    w.keep(result);
}

/// A narrowing that names its rounding mode.
pub fn directed(w: &mut Writer) {
    let a = w.any(|ty| ty.is_float() && ty.bits() > 16 && ty.lanes <= 4);
    let to = w.alike(a.ty, |ty| ty.is_float() && ty.bits() < a.ty.bits());
    let (mode, flags) = (w.pick(&["toward_zero", "upward", "downward"]), to.of_ints(to.bits()));
    let own = |w: &mut Writer| w.define(to, format!("arith.truncf {a} {mode} : {} to {to}", a.ty));
    // The nearest, or the one beside it.
    let stepped = |w: &mut Writer| {
        let nearest = w.apply("arith.truncf", &[a], to);
        let back = w.apply("arith.extf", &[nearest], a.ty);
        let [wanted, found] = [a, back].map(|one| w.apply("math.absf", &[one], a.ty));
        let is_too_large = w.compare("ogt", found, wanted);
        let is_wrong = match mode {
            "toward_zero" => is_too_large,
            _ => w.compare(if mode == "upward" { "olt" } else { "ogt" }, back, a),
        };
        let bits = w.apply("arith.bitcast", &[nearest], flags);
        let [smaller, larger] = [-1, 1].map(|step| w.with_number("arith.addi", bits, step));
        let beside = w.select(is_too_large, smaller, larger);
        let chosen = w.select(is_wrong, beside, bits);
        w.apply("arith.bitcast", &[chosen], to)
    };
    let result = w.either(own, stepped);
    w.keep(result);
}

/// The same bits, in other lanes.
pub fn reinterpret(w: &mut Writer) {
    let a = w.any(|_| true);
    let (bits, all) = (w.settled_bits(a), a.ty.bits() * a.ty.lanes);
    // On the host, LLVM loses a lane of a `<24 x i1>`.
    let is_sound = |ty: Ty| ty.bits() > 1 || all <= 8 || all.is_power_of_two();
    let fits = |ty: Ty| all.is_multiple_of(ty.bits()) && all / ty.bits() <= a.ty.lanes.max(32) && is_sound(ty);
    let element = (0..8).map(|_| w.ty(|_| true)).find(|ty| fits(*ty)).unwrap_or(bits.ty);
    let to = element.with_lanes(all / element.bits());
    let direct = |w: &mut Writer| w.apply("llvm.bitcast", &[bits], to);
    let result = if a.ty.bits().is_multiple_of(to.bits()) || to.bits().is_multiple_of(a.ty.bits()) {
        direct(w)
    } else {
        // Stock tools fold this cast wrongly. `freeze` keeps MLIR from that, and the host gets shifts.
        let frozen = |w: &mut Writer| {
            let frozen = w.apply("llvm.freeze", &[bits], bits.ty);
            w.apply("llvm.bitcast", &[frozen], to)
        };
        w.either(direct, |w| w.on_host_or(|w| by_shifts(w, bits, to), frozen))
    };
    w.keep(result);
}

/// A vector of integers as one integer, and that as another vector.
fn by_shifts(w: &mut Writer, vector: Value, to: Ty) -> Value {
    let (ty, one, whole) = (vector.ty, vector.ty.with_lanes(1), Ty::int(vector.ty.bits() * vector.ty.lanes));
    let number = |w: &mut Writer, number: u32| w.define(whole, format!("arith.constant {number} : {whole}"));
    let zero = number(w, 0);
    let joined = (0..ty.lanes).fold(zero, |joined, at| {
        let lane = w.define(one, format!("vector.extract {vector}[{at}] : {one} from {ty}"));
        let (wide, start) = (w.resize(lane, whole.bits(), false), number(w, at * ty.bits()));
        let placed = w.binary("arith.shli", wide, start);
        w.binary("arith.ori", joined, placed)
    });
    w.apply("llvm.bitcast", &[joined], to)
}
