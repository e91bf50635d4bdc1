//! The rounding mode of `arith.truncf` becomes a mere assumption in LLVM, which then rounds to nearest.

use super::{
    Expansion, Need, Outcome,
    code::{self, Code, Named},
    refusal, types,
};
use crate::ffi::mlir::Op;
use nvvm_model::{Result, rounding::Direction};

pub const TRUNCATION: Expansion = Expansion { need, apply };

const ATTRIBUTE: &str = "roundingmode";

fn need(op: Op) -> Option<Need> {
    let is_default = code::number(op, ATTRIBUTE)? == 0;
    Some(if is_default {
        Need::Incomplete
    } else {
        Need::Wrong("its rounding mode is dropped, and it rounds to nearest")
    })
}

fn apply(code: &Code) -> Result<Outcome> {
    let ([value], ty) = (code.operands()?, code.result_type()?);
    let direction = match code::number(code.op, ATTRIBUTE) {
        Some(1) => Direction::Down,
        Some(2) => Direction::Up,
        Some(3) => Direction::TowardZero,
        Some(4) => Direction::NearestAway,
        _ => return Ok(Outcome::Replaced(vec![code.cast("arith.truncf", &value, &ty)])),
    };
    let (from, to) = (types::element(&value.ty), types::element(&ty));
    let is_flat = from == value.ty || types::lanes(&value.ty).is_some();
    let sm = code.target.map_or(0, |target| target.sm());
    let result = match direction.conversion(to, from, sm).filter(|_| is_flat) {
        Some((text, constraints)) => code.by_lanes(&value, to, |lane| {
            code.value(to, format!("llvm.inline_asm \"{text}\", \"{constraints}\" {lane} : ({from}) -> {to}"))
        }),
        None => corrected(code, &value, &ty, direction)?,
    };
    Ok(Outcome::Replaced(vec![result]))
}

/// Rounds to nearest, and steps to the neighbour if that went the wrong way. Neighbours' bits differ by one.
fn corrected(code: &Code, exact: &Named, ty: &str, direction: Direction) -> Result<Named> {
    let Some(width) = types::bits(types::element(ty)).filter(|bits| *bits >= 16) else {
        return Err(refusal(code.op, "MLIR cannot convert to this type", "use one of NVVM's conversions"));
    };
    let integer = types::with_element(ty, &format!("i{width}"));
    let nearest = code.cast("arith.truncf", exact, ty);
    let bits = code.cast("arith.bitcast", &nearest, &integer);
    let neighbour = |step| code.cast("arith.bitcast", &code.arith(step, &bits, &code.constant(1, &integer)), ty);
    let (inner, outer) = (neighbour("subi"), neighbour("addi"));
    let widened = |value: &Named| code.cast("arith.extf", value, &exact.ty);
    let back = widened(&nearest);
    let (is_below, is_above) = (code.compare("cmpf olt", &back, exact), code.compare("cmpf ogt", &back, exact));
    let is_negative = code.compare("cmpi slt", &bits, &code.constant(0, &integer));
    let (is_wrong, other) = match direction {
        Direction::Up => (is_below, code.select(&is_negative, &inner, &outer)),
        Direction::Down => (is_above, code.select(&is_negative, &outer, &inner)),
        Direction::TowardZero => (code.select(&is_negative, &is_below, &is_above), inner),
        Direction::NearestAway => {
            let (near, far) = (code.arith("subf", exact, &back), code.arith("subf", &widened(&outer), exact));
            (code.compare("cmpf oeq", &near, &far), outer)
        }
    };
    Ok(code.select(&is_wrong, &other, &nearest))
}
