//! Atomic ops on the thread's own memory, whose results no other thread can change.

use super::memory::place;
use crate::value_programs::{
    ty::{BIT, I32, Ty, Value},
    writer::{Pointer, Writer},
};

#[rustfmt::skip]
const OF_INTEGERS: &[&str] = &[
    "xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap",
    "usub_cond", "usub_sat",
];
const OF_FLOATS: &[&str] = &["xchg", "fadd", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"];
const ORDERINGS: &[&str] = &["monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// A scope that holds at least the block.
pub fn wide_scope(w: &mut Writer) -> &'static str {
    let scopes = ["", "syncscope(\"device\")", "syncscope(\"block\")", "syncscope(\"cluster\")"];
    w.pick(&scopes[..scopes.len() - usize::from(w.target.sm() < 90)])
}

fn ordered(w: &mut Writer, orderings: &[&str]) -> String {
    let scope = if w.one_in(8) { "syncscope(\"singlethread\")" } else { wide_scope(w) };
    format!("{scope} {}", w.pick(orderings))
}

pub fn modify(w: &mut Writer, op: &str, at: &Pointer, value: Value, order: &str) -> Value {
    let (ty, align) = (value.ty, value.ty.bytes());
    w.define(ty, format!("llvm.atomicrmw {op} {at}, {value} {order} {{alignment = {align} : i64}} : {}, {ty}", at.ty()))
}

/// Gives the old value, and whether it was the one expected.
pub fn swap(w: &mut Writer, at: &Pointer, [expected, new]: [Value; 2], order: &str) -> [Value; 2] {
    let (ty, align) = (new.ty, new.ty.bytes());
    let op = format!("llvm.cmpxchg {at}, {expected}, {new} {order} {{alignment = {align} : i64}} : {}, {ty}", at.ty());
    let both = w.define_other(op);
    [(0, ty), (1, BIT)]
        .map(|(at, own)| w.define(own, format!("llvm.extractvalue {both}[{at}] : !llvm.struct<({ty}, i1)>")))
}

fn word(w: &mut Writer) -> (Ty, Pointer) {
    let ty = w.ty(|ty| ty.lanes == 1 && ty == ty.stored() && ty.bits() <= 64);
    (ty, place(w, ty.bytes(), ty.bytes()))
}

/// A small whole number, or so many of the least float. Which NaN or zero an update leaves is open.
fn tame(w: &mut Writer, ty: Ty, is_tiny: bool) -> Value {
    let number = w.operand(Ty::int(8));
    if !is_tiny {
        return w.apply("arith.sitofp", &[number], ty);
    }
    let bits = w.resize(number, ty.bits(), false);
    w.apply("arith.bitcast", &[bits], ty)
}

pub fn update(w: &mut Writer) {
    let ((ty, at), order) = (word(w), ordered(w, ORDERINGS));
    let results = if ty.is_float() {
        let is_tiny = w.one_in(3);
        let (op, first, value) = (w.pick(OF_FLOATS), tame(w, ty, is_tiny), tame(w, ty, is_tiny));
        w.store(&at, first, ty.bytes(), "");
        vec![modify(w, op, &at, value, &order)]
    } else if w.one_in(4) {
        let (old, flip, new) = (w.load(&at, ty, ty.bytes(), ""), w.input(BIT), w.operand(ty));
        let (flip, failing) = (w.resize(flip, ty.bits(), false), w.pick(&["monotonic", "acquire", "seq_cst"]));
        let expected = w.binary("arith.xori", old, flip);
        swap(w, &at, [expected, new], &format!("{order} {failing}")).into()
    } else {
        let (op, value) = (w.pick(OF_INTEGERS), w.operand(ty));
        vec![modify(w, op, &at, value, &order)]
    };
    // An update whose result is unused becomes another instruction.
    if !w.one_in(4) {
        results.into_iter().for_each(|result| w.keep(result));
    }
}

pub fn access(w: &mut Writer) {
    let (ty, at) = word(w);
    if w.random.bool() {
        let order = ordered(w, &["monotonic", "acquire", "seq_cst"]);
        let result = w.load(&at, ty, ty.bytes(), &format!("atomic {order}"));
        w.keep(result);
    } else {
        let (any, order) = (w.operand(ty), ordered(w, &["monotonic", "release", "seq_cst"]));
        let value = w.settled(any);
        w.store(&at, value, ty.bytes(), &format!("atomic {order}"));
    }
    if w.one_in(3) {
        let order = ordered(w, &ORDERINGS[1..]);
        w.line(format!("llvm.fence {order}"));
    }
}

/// Of memory that nothing writes, which LLVM reads through another cache.
pub fn of_input(w: &mut Writer) {
    let (at, order) = (w.in_table(I32, 4), ordered(w, &["monotonic", "acquire"]));
    let result = w.load(&at, I32, 4, &format!("atomic {order}"));
    w.keep(result);
}
