//! Arithmetic on integers.

use crate::value_programs::{
    ty::{Ty, Value},
    writer::Writer,
};

#[rustfmt::skip]
const TOTAL: &[&str] = &[
    "arith.addi", "arith.subi", "arith.muli", "arith.andi", "arith.ori", "arith.xori",
    "llvm.add", "llvm.sub", "llvm.mul", "llvm.and", "llvm.or", "llvm.xor",
    "arith.minsi", "arith.maxsi", "arith.minui", "arith.maxui",
    "llvm.intr.sadd.sat", "llvm.intr.uadd.sat", "llvm.intr.ssub.sat", "llvm.intr.usub.sat",
];

#[rustfmt::skip]
const DIVISIONS: &[&str] = &[
    "arith.divsi", "arith.divui", "arith.remsi", "arith.remui", "llvm.sdiv", "llvm.udiv", "llvm.srem", "llvm.urem",
    "arith.ceildivsi", "arith.ceildivui", "arith.floordivsi",
];

pub fn arithmetic(w: &mut Writer) {
    let a = w.any(Ty::is_int);
    let (op, b) = (w.pick(TOTAL), w.operand(a.ty));
    let result = if w.one_in(4) { w.binary(op, b, a) } else { w.binary(op, a, b) };
    w.keep(result);
}

/// Neither 0 nor -1.
fn divisor(w: &mut Writer, ty: Ty) -> Value {
    let (any, one) = (w.operand(ty), w.integer(ty, 1));
    let next = w.binary("arith.addi", any, one);
    let is_safe = w.compare("ugt", next, one);
    w.select(is_safe, any, one)
}

pub fn division(w: &mut Writer) {
    let a = w.any(|ty| ty.is_int() && ty.bits() > 1 && ty.lanes <= if ty.bits() > 64 { 1 } else { 8 });
    let (op, b) = (w.pick(DIVISIONS), divisor(w, a.ty));
    let result = w.binary(op, a, b);
    w.keep(result);
}

pub fn shift(w: &mut Writer) {
    let a = w.any(|ty| ty.is_int() && ty.bits() > 1);
    let (amount, bits) = (w.operand(a.ty), i128::from(a.ty.bits()));
    let op = w.pick(&["arith.shli", "arith.shrui", "arith.shrsi"]);
    let result = match w.random.u32(..8) {
        0..3 => {
            let within = w.with_number("arith.remui", amount, bits);
            let op = w.pick(&[op, op, op, "llvm.intr.sshl.sat", "llvm.intr.ushl.sat"]);
            w.binary(op, a, within)
        }
        3..6 => {
            let (shifted, fits, zero) =
                (w.binary(op, a, amount), w.compare_with("ult", amount, bits), w.integer(a.ty, 0));
            w.select(fits, shifted, zero)
        }
        _ => {
            let (op, b) =
                (w.pick(&["llvm.intr.fshl", "llvm.intr.fshr"]), if w.one_in(3) { a } else { w.operand(a.ty) });
            w.apply(op, &[a, b, amount], a.ty)
        }
    };
    w.keep(result);
}

/// An op that promises not to overflow, and is then widened. Its result counts only where the promise holds.
pub fn without_overflow(w: &mut Writer) {
    let a = w.any(|ty| ty.is_int() && (2..=32).contains(&ty.bits()));
    let (op, is_signed, bits) = (w.pick(&["addi", "subi", "muli", "shli", "shli"]), w.random.bool(), a.ty.bits());
    let amount = w.random.u32(..2 * bits).min(bits - 1);
    let b = if op == "shli" { w.integer(a.ty, amount.into()) } else { w.operand(a.ty) };
    let [wide_a, wide_b] =
        [(a, is_signed), (b, is_signed && op != "shli")].map(|(one, sign)| w.resize(one, 2 * bits, sign));
    let whole = w.binary(&format!("arith.{op}"), wide_a, wide_b);
    let cut = w.resize(whole, bits, false);
    let again = w.resize(cut, 2 * bits, is_signed);
    let (holds, flag) = (w.compare("eq", whole, again), if is_signed { "nsw" } else { "nuw" });
    let narrow = w.define(a.ty, format!("arith.{op} {a}, {b} overflow<{flag}> : {}", a.ty));
    let (widened, other) = (w.resize(narrow, 2 * bits, is_signed), w.operand(whole.ty));
    let result = w.select(holds, widened, other);
    w.keep(result);
}

pub fn of_bits(w: &mut Writer) {
    let a = w.any(Ty::is_int);
    let ops = ["math.ctpop", "math.ctlz", "math.cttz", "math.absi", "llvm.intr.bitreverse", "llvm.intr.bswap"];
    let op = w.pick(&ops[..ops.len() - usize::from(!a.ty.bits().is_multiple_of(16))]);
    let result = w.apply(op, &[a], a.ty);
    w.keep(result);
}

/// Ops with two results.
pub fn extended(w: &mut Writer) {
    let a = w.any(|ty| ty.is_int() && (2..=64).contains(&ty.bits()));
    let (b, ty, flags) = (w.operand(a.ty), a.ty, a.ty.of_ints(1));
    let op = w.pick(&["mulsi", "mului", "addui", "sadd", "uadd", "ssub", "usub", "smul", "umul"]);
    let results = [w.fresh(ty), w.fresh(if op.starts_with("mul") { ty } else { flags })];
    let [first, second] = results;
    if op.ends_with('i') {
        let types = if op == "addui" { format!("{ty}, {flags}") } else { ty.to_string() };
        w.line(format!("{first}, {second} = arith.{op}_extended {a}, {b} : {types}"));
    } else {
        let pair = format!("!llvm.struct<({ty}, {flags})>");
        let both = w.define_other(format!("\"llvm.intr.{op}.with.overflow\"({a}, {b}) : ({ty}, {ty}) -> {pair}"));
        (0..).zip(results).for_each(|(at, one)| w.line(format!("{one} = llvm.extractvalue {both}[{at}] : {pair}")));
    }
    results.into_iter().for_each(|result| w.keep(result));
}

/// The `index` dialect, beside the same on an `i64`.
pub fn of_indices(w: &mut Writer) {
    let ty = Ty::int(64);
    let (a, b) = (w.operand(ty), divisor(w, ty));
    let op = w.pick(&["add", "mul", "divs", "remu", "ceildivs", "ceildivu", "floordivs", "maxs", "minu", "xor"]);
    let own = |w: &mut Writer| {
        let [a, b] = [a, b].map(|one| w.define_other(format!("index.casts {one} : i64 to index")));
        let result = w.define_other(format!("index.{op} {a}, {b}"));
        w.define(ty, format!("index.castu {result} : index to i64"))
    };
    let result = w.either(own, |w| w.binary(&format!("arith.{op}i"), a, b));
    w.keep(result);
}

pub fn comparison(w: &mut Writer) {
    const OF_FLOATS: &[&str] =
        &["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"];
    const OF_INTEGERS: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
    let a = w.any(|_| true);
    let (test, b) = (w.pick(if a.ty.is_float() { OF_FLOATS } else { OF_INTEGERS }), w.operand(a.ty));
    let holds = w.compare(test, a, b);
    let result = match w.random.u32(..4) {
        0 => holds,
        1 => w.select(holds, a, b),
        _ => {
            let ty = if a.ty.lanes == 1 { w.ty(|_| true) } else { w.alike(a.ty, |_| true) };
            let (then, otherwise) = (w.operand(ty), w.operand(ty));
            w.select(holds, then, otherwise)
        }
    };
    w.keep(result);
}
