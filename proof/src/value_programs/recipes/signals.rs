//! Threads that work together through atomics, with results that no order of theirs can change.

use super::{
    atomics::{modify, swap, wide_scope},
    exchanges::barrier,
    flow::helper,
};
use crate::value_programs::{
    THREADS,
    ty::{I32, THREAD, Ty, Value},
    writer::{Pointer, Side, Space, Writer},
};

/// A variable with a cell for each thread, of which several threads then use one.
#[derive(Clone)]
struct Cells {
    symbol: String,
    space: Space,
    ty: Ty,
}

impl Cells {
    /// A barrier must follow.
    fn new(w: &mut Writer, first: Value) -> Self {
        let space = w.pick(&[Space::Shared, Space::Global]);
        // Atomics on a narrow value rewrite its whole word, so each cell has at least that.
        let cells = Self { symbol: w.variable(space, 8 * THREADS), space, ty: first.ty };
        let (own, word) = (cells.at(w, THREADS - 1), w.resize(first, 64, false));
        w.store(&own, word, 8, "");
        cells
    }

    /// The cell of the thread's number under this mask.
    fn at(&self, w: &mut Writer, mask: u32) -> Pointer {
        let (start, index) = (w.address_of(&self.symbol, self.space), w.with_number("arith.andi", THREAD, mask.into()));
        let cell = w.element(&start, index, 8);
        w.viewed(cell)
    }

    fn read(&self, w: &mut Writer, mask: u32) -> Value {
        let at = self.at(w, mask);
        w.load(&at, self.ty, 8, "")
    }
}

fn word(w: &mut Writer) -> Value {
    w.any(|ty| ty.is_int() && ty == ty.stored() && ty.bits() <= 64 && ty.lanes == 1)
}

pub fn counter(w: &mut Writer) {
    let value = word(w);
    let (first, mask) = (w.operand(value.ty), w.pick(&[7, 24, 31]));
    let cells = Cells::new(w, first);
    barrier(w);
    let (op, at) = (w.pick(&["add", "sub", "_and", "_or", "_xor", "max", "min", "umax", "umin"]), cells.at(w, mask));
    let order = format!("{} monotonic", wide_scope(w));
    modify(w, op, &at, value, &order);
    barrier(w);
    let result = cells.read(w, mask);
    w.keep(result);
}

/// Repeats `attempt` until it gives true. The twin lets the other threads run meanwhile.
fn spin(w: &mut Writer, attempt: impl FnOnce(&mut Writer) -> Value) {
    w.line("scf.while : () -> () {");
    let is_done = attempt(w);
    let goes_on = w.with_number("arith.xori", is_done, 1);
    w.line(format!("scf.condition({goes_on})\n}} do {{"));
    w.on(Side::Twin, |w| w.line("llvm.call @pause() : () -> ()"));
    w.line("scf.yield\n}");
}

/// Uses a flag, sometimes in a helper of its own.
fn signal(w: &mut Writer, at: &Pointer, number: Value, write: impl FnOnce(&mut Writer, &Pointer, Value)) {
    if w.random.bool() {
        return write(w, at, number);
    }
    helper(w, &[number], Some(at), |w, parameters| {
        write(w, at, parameters[0]);
        parameters[0]
    });
}

/// Sets a flag, and releases what the thread has written.
fn release(w: &mut Writer, at: &Pointer, number: Value) {
    signal(w, at, number, |w, at, number| {
        let (scope, ordering) = (wide_scope(w), w.pick(&["release", "seq_cst", "monotonic"]));
        if ordering == "monotonic" {
            w.line(format!("llvm.fence {scope} release"));
        }
        match w.random.bool() {
            true => w.store(at, number, 4, &format!("atomic {scope} {ordering}")),
            false => _ = modify(w, "xchg", at, number, &format!("{scope} {ordering}")),
        }
    });
}

/// Waits until a flag has a number, and acquires what was released with it.
fn acquire(w: &mut Writer, at: &Pointer, number: Value) {
    signal(w, at, number, |w, at, number| {
        let (scope, ordering) = (wide_scope(w), w.pick(&["acquire", "seq_cst", "monotonic"]));
        spin(w, |w| {
            let found = match w.random.bool() {
                true => w.load(at, I32, 4, &format!("atomic {scope} {ordering}")),
                false => {
                    let nothing = w.integer(I32, 0);
                    modify(w, "umax", at, nothing, &format!("{scope} {ordering}"))
                }
            };
            w.compare("eq", found, number)
        });
        if ordering == "monotonic" {
            w.line(format!("llvm.fence {scope} acquire"));
        }
    });
}

/// Four threads at a time, of both warps, add to a total under a lock.
pub fn lock(w: &mut Writer) {
    const MASK: u32 = 15;
    let (value, zero, one) = (word(w), w.integer(I32, 0), w.integer(I32, 1));
    let (totals, locks) = (Cells::new(w, value), Cells::new(w, zero));
    barrier(w);
    let lock = locks.at(w, MASK);
    signal(w, &lock, one, |w, at, one| {
        let order = format!("{} {}", wide_scope(w), w.pick(&["acquire", "acq_rel", "seq_cst"]));
        spin(w, |w| {
            let free = w.integer(I32, 0);
            if w.random.bool() {
                return swap(w, at, [free, one], &format!("{order} monotonic"))[1];
            }
            let old = modify(w, "xchg", at, one, &order);
            w.compare("eq", old, free)
        });
    });
    let (old, at) = (totals.read(w, MASK), totals.at(w, MASK));
    let new = w.binary("arith.addi", old, value);
    w.store(&at, new, 8, "");
    release(w, &lock, zero);
    barrier(w);
    let result = totals.read(w, MASK);
    w.keep(result);
}

/// Each lane of the first warp sends values to that of the second, through one slot.
pub fn pipeline(w: &mut Writer) {
    const MASK: u32 = 31;
    let (value, zero) = (word(w), w.integer(I32, 0));
    let (slots, flags, ty) = (Cells::new(w, value), Cells::new(w, zero), value.ty);
    barrier(w);
    let (slot, flag, sends) = (slots.at(w, MASK), flags.at(w, MASK), w.compare_with("ule", THREAD, MASK.into()));
    // Round `n` finds the flag at `2n`, and leaves it at `2n + 2`.
    let turns = [0, 1, 2, 3, 4].map(|turn| w.integer(I32, turn));
    let result = w.define(ty, format!("scf.if {sends} -> {ty} {{"));
    for round in 0..2 {
        acquire(w, &flag, turns[2 * round]);
        let sent = w.with_number("arith.addi", value, round as i128 + 1);
        w.store(&slot, sent, 8, "");
        release(w, &flag, turns[2 * round + 1]);
    }
    w.line(format!("scf.yield {value} : {ty}\n}} else {{"));
    let total = (0..2).fold(value, |total, round| {
        acquire(w, &flag, turns[2 * round + 1]);
        let received = w.load(&slot, ty, 8, "");
        release(w, &flag, turns[2 * round + 2]);
        w.binary("arith.addi", total, received)
    });
    w.line(format!("scf.yield {total} : {ty}\n}}"));
    w.keep(result);
}

/// Each lane of the first warp leaves a value for that of the second, and finds the answer in the same slot.
pub fn question(w: &mut Writer) {
    const MASK: u32 = 31;
    let (value, zero) = (word(w), w.integer(I32, 0));
    let (slots, flags, ty) = (Cells::new(w, value), Cells::new(w, zero), value.ty);
    barrier(w);
    let (slot, flag, asks) = (slots.at(w, MASK), flags.at(w, MASK), w.compare_with("ule", THREAD, MASK.into()));
    let [asked, answered] = [1, 2].map(|turn| w.integer(I32, turn));
    let result = w.define(ty, format!("scf.if {asks} -> {ty} {{"));
    w.store(&slot, value, 8, "");
    helper(w, &[asked, answered], Some(&flag), |w, turns| {
        w.store(&flag, turns[0], 4, "atomic release");
        spin(w, |w| {
            let found = w.load(&flag, I32, 4, "atomic acquire");
            w.compare("eq", found, turns[1])
        });
        turns[0]
    });
    let answer = w.load(&slot, ty, 8, "");
    w.line(format!("scf.yield {answer} : {ty}\n}} else {{"));
    acquire(w, &flag, asked);
    let question = w.load(&slot, ty, 8, "");
    let answer = w.binary("arith.addi", question, value);
    w.store(&slot, answer, 8, "");
    release(w, &flag, answered);
    w.line(format!("scf.yield {question} : {ty}\n}}"));
    w.keep(result);
}
