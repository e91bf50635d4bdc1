//! MLIR gives `gpu.shuffle up` a limit that stops every lane of a part of a warp from reading.
//!
//! It also lets the lanes beyond the width run a shuffle whose mask lacks them, takes an offset of 32 for 0, and
//! refuses narrow types, vectors and `gpu.rotate`.

use super::{
    Expansion, Need, Outcome,
    code::{self, Code, Named},
    refusal,
    warp::{Exchange, LANES},
};
use crate::{
    build::dialects::integer_constant,
    ffi::mlir::{self, Op},
};
use nvvm_model::Result;

pub const SHUFFLE: Expansion = Expansion { need, apply: shuffle };
pub const ROTATE: Expansion = Expansion { need: |_| Some(Need::Incomplete), apply: rotate };

fn need(op: Op) -> Option<Need> {
    Some(match code::case(op, "mode")?.as_str() {
        "up" if !is_whole(op) => {
            Need::Wrong("with a width below 32, lanes get their own value in place of a lower lane's")
        }
        _ => Need::Incomplete,
    })
}

/// Whether it is a shuffle that is known to span the warp.
fn is_whole(op: Op) -> bool {
    mlir::operands(op).get(2).and_then(|width| integer_constant(*width)) == Some(LANES)
}

fn shuffle(code: &Code) -> Result<Outcome> {
    let ([value, offset, width], lane) = (code.operands()?, code.lane());
    let (mode, source) = match code.case("mode")?.as_str() {
        "xor" => ("bfly", code.arith("xori", &lane, &offset)),
        "up" => ("up", code.arith("subi", &lane, &offset)),
        "down" => ("down", code.arith("addi", &lane, &offset)),
        _ => ("idx", offset.clone()),
    };
    // PTX reads five bits of the offset, so a larger one is not valid even if the sum comes back into range.
    let is_short = code.compare("cmpi ult", &offset, &code.int(LANES));
    let and_inside = |all: Named, number: &Named| code.arith("andi", &all, &code.compare("cmpi ult", number, &width));
    let valid = [&lane, &source].into_iter().fold(is_short, and_inside);
    Ok(Outcome::Replaced(vec![among_first(code, &width, &value, mode, &offset)?, valid]))
}

fn rotate(code: &Code) -> Result<Outcome> {
    let ([value], lane) = (code.operands()?, code.lane());
    let number = |name: &str| code::number(code.op, name).ok_or_else(|| code.malformed());
    let (offset, width) = (number("offset")?, number("width")?);
    if width > LANES {
        return Err(refusal(code.op, &format!("a warp has no {width} lanes"), "give a width of at most 32"));
    }
    let source = code.arith("andi", &code.arith("addi", &lane, &code.int(offset)), &code.int(width - 1));
    let width = code.int(width);
    let valid = code.compare("cmpi ult", &lane, &width);
    Ok(Outcome::Replaced(vec![among_first(code, &width, &value, "idx", &source)?, valid]))
}

/// An exchange among the first `width` lanes. The others keep their value.
fn among_first(code: &Code, width: &Named, value: &Named, mode: &str, offset: &Named) -> Result<Named> {
    let width = code.arith("minui", width, &code.int(LANES));
    let exchange =
        || code.exchange(value, Exchange { mode, members: &code.first_lanes(&width), offset, width: &width });
    if is_whole(code.op) {
        return exchange();
    }
    code.if_else((&code.compare("cmpi ult", &code.lane(), &width), &value.ty), exchange, || Ok(value.clone()))
}
