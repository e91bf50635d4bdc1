//! Values that pass between threads. For each of the `gpu` dialect's ops, the twin goes through shared memory.

use crate::value_programs::{
    THREADS,
    ty::{I32, THREAD, Ty, Value},
    writer::{Pointer, Side, Space, Writer},
};

const WARP: u32 = 32;

pub fn barrier(w: &mut Writer) {
    w.on(Side::Program, |w| w.line("gpu.barrier"));
    w.on(Side::Twin, |w| w.line(MEET));
}

const MEET: &str = "llvm.call @meet() : () -> ()";

/// Every thread's value, where all can read it once they have met.
struct Board {
    start: Pointer,
    ty: Ty,
}

impl Board {
    fn post(w: &mut Writer, value: Value, space: Space) -> Self {
        let size = value.ty.bytes().next_power_of_two();
        let symbol = w.variable(space, size * THREADS);
        let start = w.address_of(&symbol, space);
        let own = w.element(&start, THREAD, size);
        w.store(&own, value, size.min(16), "");
        Self { start, ty: value.ty }
    }

    fn read(&self, w: &mut Writer, thread: Value) -> Value {
        let size = self.ty.bytes().next_power_of_two();
        let at = w.element(&self.start, thread, size);
        w.load(&at, self.ty, size.min(16), "")
    }
}

pub fn through_memory(w: &mut Writer) {
    let (value, space) = (w.any(|ty| ty == ty.stored() && ty.bytes() <= 32), w.pick(&[Space::Shared, Space::Global]));
    let board = Board::post(w, value, space);
    barrier(w);
    let step = w.below(THREADS);
    let other = w.binary("arith.xori", THREAD, step);
    let result = board.read(w, other);
    w.keep(result);
}

/// In the twin: the value of a lane of the thread's warp.
fn from_lane(w: &mut Writer, value: Value, lane: Value) -> Value {
    let board = Board::post(w, value, Space::Shared);
    w.line(MEET);
    let (first, lane) =
        (w.with_number("arith.andi", THREAD, -i128::from(WARP)), w.with_number("arith.remui", lane, WARP.into()));
    let thread = w.binary("arith.ori", first, lane);
    board.read(w, thread)
}

pub fn shuffle(w: &mut Writer) {
    let value = w.any(|ty| ty == ty.stored() && ty.bits() <= 64 && ty.lanes <= 4);
    let (ty, kind, offset) =
        (value.ty, w.pick(&["xor", "up", "down", "idx", "rotate", "broadcast"]), w.random.u32(..WARP));
    let (step, width) = (w.integer(I32, offset.into()), w.integer(I32, WARP.into()));
    let own = |w: &mut Writer| {
        let (result, valid) = (w.fresh(ty), w.fresh(Ty::int(1)));
        match kind {
            "broadcast" => return w.define(ty, format!("gpu.subgroup_broadcast {value}, specific_lane {step} : {ty}")),
            "rotate" => w.line(format!("{result}, {valid} = gpu.rotate {value}, {offset}, {WARP} : {ty}")),
            _ => w.line(format!("{result}, {valid} = gpu.shuffle {kind} {value}, {step}, {width} : {ty}")),
        }
        w.select(valid, result, value)
    };
    let twin = |w: &mut Writer| {
        let lane = w.binary("arith.remui", THREAD, width);
        let source = match kind {
            "xor" => w.binary("arith.xori", lane, step),
            "up" => w.binary("arith.subi", lane, step),
            "down" | "rotate" => w.binary("arith.addi", lane, step),
            _ => step,
        };
        let (other, valid) = (from_lane(w, value, source), w.compare("ult", source, width));
        if kind == "rotate" { other } else { w.select(valid, other, value) }
    };
    let result = w.either(own, twin);
    w.keep(result);
}

pub fn reduction(w: &mut Writer) {
    let value = w.any(|ty| ty == ty.stored() && ty.bits() <= 64 && ty.lanes == 1);
    // The order of a reduction is open, so these are the kinds to which it is no matter.
    let kinds: &[&str] =
        &["minimumf", "maximumf", "add", "mul", "and", "or", "xor", "minsi", "maxsi", "minui", "maxui"];
    let kind = w.pick(if value.ty.is_float() { &kinds[..2] } else { &kinds[2..] });
    let (ty, count) = (value.ty, w.pick(&[2, 8, WARP, WARP, THREADS]));
    let (name, cluster) = match count {
        THREADS => ("all_reduce", "uniform {}".into()),
        WARP => ("subgroup_reduce", w.pick(&["", "uniform"]).into()),
        _ => ("subgroup_reduce", format!("cluster(size = {count})")),
    };
    let own = |w: &mut Writer| w.define(ty, format!("gpu.{name} {kind} {value} {cluster} : ({ty}) -> {ty}"));
    let twin = |w: &mut Writer| {
        let board = Board::post(w, value, Space::Shared);
        w.line(MEET);
        let [one, end] = [1, count].map(|number| w.integer(I32, number.into()));
        let [total, step, so_far] = [ty, I32, ty].map(|ty| w.fresh(ty));
        w.line(format!(
            "{total} = scf.for {step} = {one} to {end} step {one} iter_args({so_far} = {value}) -> {ty} : i32 {{"
        ));
        let thread = w.binary("arith.xori", THREAD, step);
        let other = board.read(w, thread);
        let next = w.binary(&format!("arith.{kind}{}", if kind.len() <= 3 { "i" } else { "" }), so_far, other);
        w.line(format!("scf.yield {next} : {ty}\n}}"));
        total
    };
    let result = w.either(own, twin);
    w.keep(result);
}
