//! Ops that take vectors apart, and put them together.

use crate::value_programs::{
    ty::{I32, Ty, Value},
    writer::Writer,
};
use nvvm_model::support::comma_list;

/// An earlier vector, or one that is made of scalars.
fn vector(w: &mut Writer, fits: impl Fn(Ty) -> bool) -> Value {
    let a = w.any(fits);
    if a.ty.lanes > 1 {
        return a;
    }
    let ty = a.ty.with_lanes(w.pick(&[2, 2, 3, 4]));
    if w.one_in(3) {
        return w.apply("vector.broadcast", &[a], ty);
    }
    let elements = Vec::from_iter([a].into_iter().chain((1..ty.lanes).map(|_| w.operand(a.ty))));
    w.apply("vector.from_elements", &elements, ty)
}

pub fn lane(w: &mut Writer) {
    let all = vector(w, |_| true);
    let (ty, one, at) = (all.ty, all.ty.with_lanes(1), w.random.u32(..all.ty.lanes));
    let result = match (w.random.bool().then(|| w.operand(one)), w.one_in(3).then(|| w.below(ty.lanes))) {
        (None, None) => w.define(one, format!("vector.extract {all}[{at}] : {one} from {ty}")),
        (None, Some(at)) => w.apply("llvm.extractelement", &[all, at], one),
        (Some(new), None) => w.define(ty, format!("vector.insert {new}, {all}[{at}] : {one} into {ty}")),
        (Some(new), Some(at)) => w.apply("llvm.insertelement", &[all, new, at], ty),
    };
    w.keep(result);
}

pub fn rearrange(w: &mut Writer) {
    let a = vector(w, |_| true);
    let (ty, lanes) = (a.ty, a.ty.lanes);
    let result = match w.random.u32(..6) {
        0 if lanes <= 8 => {
            let b = w.operand(ty);
            w.apply("vector.interleave", &[a, b], ty.with_lanes(2 * lanes))
        }
        1 if lanes > 2 => {
            let count = w.random.u32(2..lanes);
            let (first, part) = (w.random.u32(..=lanes - count), ty.with_lanes(count));
            let slice = format!("{{offsets = [{first}], sizes = [{count}], strides = [1]}}");
            w.define(part, format!("vector.extract_strided_slice {a} {slice} : {ty} to {part}"))
        }
        _ => {
            let (b, count) = (w.operand(ty), w.pick(&[lanes, lanes, 2, 4]));
            let order = comma_list((0..count).map(|_| w.random.u32(..2 * lanes)));
            w.define(ty.with_lanes(count), format!("vector.shuffle {a}, {b} [{order}] : {ty}, {ty}"))
        }
    };
    w.keep(result);
}

pub fn reduce(w: &mut Writer) {
    const OF_INTEGERS: &[&str] = &["add", "mul", "and", "or", "xor", "minsi", "maxsi", "minui", "maxui"];
    let a = vector(w, |_| true);
    let kind = w.pick(if a.ty.is_float() { &["add", "mul", "minimumf", "maximumf"] } else { OF_INTEGERS });
    let one = a.ty.with_lanes(1);
    let start = if a.ty.is_float() || w.random.bool() { format!(", {}", w.operand(one)) } else { String::new() };
    let result = w.define(one, format!("vector.reduction <{kind}>, {a}{start} : {} into {one}", a.ty));
    w.keep(result);
}

/// Some flags, from a count or from the low bits of an integer, which are then widened.
pub fn mask(w: &mut Writer) {
    let flags = Ty::int(1).with_lanes(w.pick(&[2, 3, 4, 4, 7, 8]));
    let mask = if w.one_in(3) {
        let count = w.operand(Ty::int(64));
        let index = w.define_other(format!("arith.index_cast {count} : i64 to index"));
        w.define(flags, format!("vector.create_mask {index} : {flags}"))
    } else {
        let ty = w.pick(&[Ty::int(8), Ty::int(8), Ty::int(16), I32]);
        let number = w.input(ty);
        let all = w.apply("llvm.bitcast", &[number], flags.with_lanes(ty.bits()));
        w.define(flags, format!("vector.shuffle {all}, {all} [{}] : {1}, {1}", comma_list(0..flags.lanes), all.ty))
    };
    let (bits, is_signed) = (w.pick(&[1, 8, 8, 16, 32]), w.random.bool());
    let result = w.resize(mask, bits, is_signed);
    w.keep(result);
}
