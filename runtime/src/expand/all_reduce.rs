//! MLIR keeps the total of `gpu.all_reduce` where the first warp puts its next partial result, with no barrier between.
//!
//! It also refuses narrow types, an op that is not marked `uniform`, and any function but a `gpu.func`.

use super::{
    Expansion, Need, Outcome,
    code::{Code, Named},
    subgroup_reduce::{WARP, reduce},
    types,
    warp::{LANES, starts_kernel},
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
};
use nvvm_model::Result;
use std::iter::successors;

pub const ALL_REDUCE: Expansion = Expansion { need, apply };

const BARRIER: &str = "gpu.barrier";

fn need(op: Op) -> Option<Need> {
    let next = successors(mlir::next(op), |op| mlir::next(*op)).find(|op| !dialects::is_tag_holder(*op));
    if starts_kernel(op) || next.is_some_and(|next| mlir::name(next) == BARRIER) {
        return mlir::attribute(op, "op").map(|_| Need::Incomplete);
    }
    Some(Need::Wrong("when it runs again, one warp can overwrite the total before another has read it"))
}

fn apply(code: &Code) -> Result<Outcome> {
    // MLIR's own lowering can copy a region of the caller's, and one more barrier makes it right.
    if code.target.is_none() || mlir::attribute(code.op, "op").is_none() {
        code.line(BARRIER);
        return Ok(Outcome::Followed);
    }
    let [value] = code.operands()?;
    let (thread, members, ty) = (code.thread(), code.living_lanes(), types::lowered(&value.ty));
    // One slot for each warp, and then the total's. Every use writes a slot only a barrier after its last read.
    let name = format!("@__all_reduce_{ty}");
    code.global(format!("llvm.mlir.global internal {name}() {{addr_space = 3 : i32}} : !llvm.array<33 x {ty}>"));
    let slots = code.value("!llvm.ptr<3>", format!("llvm.mlir.addressof {name} : !llvm.ptr<3>"));
    let slot = |index: &Named| {
        code.value(
            &slots.ty,
            format!("llvm.getelementptr {slots}[{index}] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, {ty}"),
        )
    };
    let load = |index: &Named| {
        code.retype(&code.value(&ty, format!("llvm.load {} : !llvm.ptr<3> -> {ty}", slot(index))), &value.ty)
    };
    let store_once = |value: &Named, index: &Named| {
        code.if_(&code.compare("cmpi eq", &code.lane(), &code.int(0)), || {
            code.line(format!("llvm.store {}, {} : {ty}, !llvm.ptr<3>", code.retype(value, &ty), slot(index)));
            Ok(())
        })
    };

    let (warps, total) = (code.warps(), code.int(LANES));
    store_once(&reduce(code, &value, &members, WARP)?, &code.arith("divui", &thread, &code.int(LANES)))?;
    code.barrier();
    code.if_(&code.compare("cmpi ult", &thread, &warps), || {
        store_once(&reduce(code, &load(&thread), &code.first_lanes(&warps), WARP)?, &total)
    })?;
    code.barrier();
    Ok(Outcome::Replaced(vec![load(&total)]))
}
