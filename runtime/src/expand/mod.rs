//! Expands the ops that MLIR's conversions get wrong, or lack, into ops that they get right.
//!
//! Each file states its fault. `tests/conversions` shows that stock MLIR still has it.

mod all_reduce;
mod arithmetic;
mod bounds;
mod code;
mod dynamic_memory;
mod index_switch;
mod inline_ptx;
mod printf;
mod rounding;
mod shuffle;
mod subgroup;
mod subgroup_reduce;
pub mod types;
mod warp;
pub mod workarounds;

use crate::ffi::{
    Trash,
    mlir::{self, Ctx, Op},
};
use code::{Code, Named};
use nvvm_model::{Error, ErrorKind, Result, Target};

/// What is done about one kind of op.
struct Expansion {
    /// Whether this op needs it, and why.
    need: fn(Op) -> Option<Need>,
    apply: fn(&Code) -> Result<Outcome>,
}

enum Need {
    /// MLIR's conversion gives a wrong result, in the way that this says.
    Wrong(&'static str),
    /// MLIR refuses the op or some of its types, or is wrong only in cases too rare to report.
    Incomplete,
}

/// What becomes of the op, once the new code stands before it.
enum Outcome {
    /// These values take the place of its results.
    Replaced(Vec<Named>),
    /// It stays, with these values as its operands.
    Operands(Vec<Named>),
    /// It stays, and the new code goes after it.
    Followed,
}

fn expansion(op: Op) -> Option<(Expansion, Need)> {
    let found = match mlir::name(op) {
        "arith.truncf" => rounding::TRUNCATION,
        "gpu.all_reduce" => all_reduce::ALL_REDUCE,
        "gpu.dynamic_shared_memory" => dynamic_memory::MEMORY,
        "gpu.num_subgroups" | "gpu.subgroup_id" | "gpu.subgroup_size" => subgroup::NUMBERS,
        "gpu.printf" => printf::ARGUMENTS,
        "gpu.rotate" => shuffle::ROTATE,
        "gpu.shuffle" => shuffle::SHUFFLE,
        "gpu.subgroup_broadcast" => subgroup::BROADCAST,
        "gpu.subgroup_reduce" => subgroup_reduce::REDUCE,
        "index.ceildivs" => arithmetic::CEILING,
        "llvm.mlir.global" => dynamic_memory::ARRAY,
        "math.fpowi" => arithmetic::POWER,
        "math.sincos" => arithmetic::SINE_AND_COSINE,
        "memref.alloc" => dynamic_memory::ALLOCATION,
        "nvvm.inline_ptx" => inline_ptx::INLINE_PTX,
        "scf.index_switch" => index_switch::SWITCH,
        "vector.reduction" => arithmetic::SUM,
        name if name.starts_with("gpu.") => bounds::BOUND,
        _ => return None,
    };
    (found.need)(op).map(|need| (found, need))
}

/// What a stock pipeline makes of the op, if that is wrong.
pub fn fault(op: Op) -> Option<&'static str> {
    if let (_, Need::Wrong(fault)) = expansion(op)? { Some(fault) } else { None }
}

pub fn is_needed(root: Op) -> bool {
    mlir::walk(root).any(|op| expansion(op).is_some())
}

/// Expands every op that needs it, for our pipeline.
pub fn all(root: Op, target: Target) -> Result<()> {
    expand(root, Some(target), |_| true).map(drop)
}

/// Expands the ops that have a [`fault`], for a stock pipeline and any GPU. Gives how many there were.
pub fn faulty(root: Op) -> Result<usize> {
    expand(root, None, |need| matches!(need, Need::Wrong(_)))
}

fn expand(root: Op, target: Option<Target>, is_wanted: impl Fn(&Need) -> bool) -> Result<usize> {
    let mut trash = Trash::default();
    let found = mlir::walk(root).filter_map(|op| Some((op, expansion(op)?)));
    let chosen: Vec<_> = found.filter(|(_, (_, need))| is_wanted(need)).collect();
    if !chosen.is_empty() {
        Ctx::of(root).load_dialects();
        Ctx::of(root).load_flow_dialects();
    }
    for (op, (expansion, _)) in &chosen {
        let code = Code::new(*op, target);
        let outcome = (expansion.apply)(&code).and_then(|outcome| code.insert(outcome, &mut trash));
        outcome.map_err(|error| error.at(mlir::place(*op)))?;
    }
    Ok(chosen.len())
}

/// An error that says why the op cannot be lowered.
fn refusal(op: Op, why: &str, help: &str) -> Error {
    Error::new(ErrorKind::Ir, format!("cannot lower this `{}`: {why}", mlir::name(op))).with_help(help)
}
