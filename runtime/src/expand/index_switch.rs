//! MLIR compares only the low 32 bits of the selector of `scf.index_switch`, and of its cases.

use super::{Expansion, Need, Outcome, code::Code, types};
use crate::{
    build::{dialects::integer_constant, emit::parse_attribute},
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::{Value, ValueLike};
use nvvm_model::{Result, support::comma_list};
use rustc_hash::FxHashSet;

pub const SWITCH: Expansion = Expansion { need, apply };

fn cases(op: Op) -> Vec<i64> {
    let printed = mlir::attribute(op, "cases").map(|cases| cases.to_string()).unwrap_or_default();
    printed.split([':', ',', '>']).filter_map(|word| word.trim().parse().ok()).collect()
}

fn fits(number: i64) -> bool {
    i32::try_from(number).is_ok()
}

/// Whether an index is known to fit an `i32`.
fn is_narrow(index: Value) -> bool {
    let Some(op) = mlir::defining_op(index) else { return false };
    let source_bits = || types::bits(&mlir::operands(op).first()?.r#type().to_string());
    match mlir::name(op) {
        "arith.index_cast" | "index.casts" => source_bits().is_some_and(|bits| bits <= 32),
        "arith.index_castui" | "index.castu" => source_bits().is_some_and(|bits| bits < 32),
        "gpu.thread_id" | "gpu.block_id" | "gpu.lane_id" | "gpu.subgroup_id" => true,
        _ => integer_constant(index).is_some_and(fits),
    }
}

fn need(op: Op) -> Option<Need> {
    let is_right = is_narrow(*mlir::operands(op).first()?) && cases(op).into_iter().all(fits);
    (!is_right).then_some(Need::Wrong("only the low 32 bits are compared, so 2^32 + 1 takes the case for 1"))
}

/// Gives each wide case a small number that no case has, and every other wide selector one more.
fn apply(code: &Code) -> Result<Outcome> {
    let ([selector], mut cases) = (code.operands()?, cases(code.op));
    let taken = FxHashSet::from_iter(cases.iter().copied());
    let mut spare = (0..).filter(|number| !taken.contains(number));
    let low = code.cast("arith.index_cast", &selector, "i32");
    let is_small = code.compare("cmpi eq", &code.cast("arith.index_cast", &low, "index"), &selector);
    let default = code.int(spare.next().unwrap_or_default());
    let mut narrow = code.select(&is_small, &low, &default);
    for (case, number) in cases.iter_mut().filter(|case| !fits(**case)).zip(spare) {
        let (wide, small) = (code.constant(*case, "index"), code.int(number));
        // A selector that is this number already must still take the default.
        narrow = code.select(&code.compare("cmpi eq", &narrow, &small), &default, &narrow);
        narrow = code.select(&code.compare("cmpi eq", &selector, &wide), &small, &narrow);
        *case = number;
    }
    if !cases.is_empty() {
        let renumbered = parse_attribute(Ctx::of(code.op), &format!("array<i64: {}>", comma_list(cases)))?;
        mlir::set_attribute(code.op, "cases", renumbered);
    }
    Ok(Outcome::Operands(vec![code.cast("arith.index_cast", &narrow, "index")]))
}
