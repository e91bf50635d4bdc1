//! MLIR has no conversion of `gpu.subgroup_broadcast`, or of the ops that number and count subgroups.

use super::{
    Expansion, Need, Outcome,
    code::Code,
    warp::{Exchange, LANES},
};
use crate::ffi::mlir;
use nvvm_model::Result;

pub const BROADCAST: Expansion = Expansion { need: |_| Some(Need::Incomplete), apply: broadcast };
pub const NUMBERS: Expansion = Expansion { need: |_| Some(Need::Incomplete), apply: number };

fn broadcast(code: &Code) -> Result<Outcome> {
    let (operands, members) = (code.all_operands(), code.members());
    let value = operands.first().ok_or_else(|| code.malformed())?;
    let source = operands.get(1).cloned().unwrap_or_else(|| code.lowest_lane(&members));
    let exchange = Exchange { mode: "idx", members: &members, offset: &source, width: &code.int(LANES) };
    Ok(Outcome::Replaced(vec![code.exchange(value, exchange)?]))
}

fn number(code: &Code) -> Result<Outcome> {
    let number = match mlir::name(code.op) {
        // Not `%warpid`, which names a slot of the hardware, and can change.
        "gpu.subgroup_id" => code.arith("divui", &code.thread(), &code.int(LANES)),
        "gpu.num_subgroups" => code.warps(),
        _ => code.int(LANES),
    };
    Ok(Outcome::Replaced(vec![code.cast("arith.index_castui", &number, "index")]))
}
