//! MLIR stores the integers of `gpu.printf` at their own widths, and the driver reads them at the format's.

use super::{
    Expansion, Need, Outcome,
    code::{Code, Named},
    refusal, types,
};
use crate::{
    build::print::format::{Wanted, conversions},
    ffi::mlir::{self, Op},
};
use melior::ir::ValueLike;
use nvvm_model::Result;

pub const ARGUMENTS: Expansion = Expansion { need, apply };

/// How the driver reads one integer.
#[derive(Clone, Copy)]
struct Slot {
    bits: u32,
    is_signed: bool,
}

/// One for each argument, or `None` for a float. Where the format does not tell, C's own widening applies.
fn slots(op: Op) -> Vec<Option<Slot>> {
    let format = mlir::text_of(op, "format").unwrap_or_default();
    let wanted = conversions(&format).unwrap_or_default();
    let slot = |(index, ty): (usize, String)| {
        let own = types::bits(&ty).filter(|_| !types::is_float(&ty))?;
        let (bits, is_signed) = match wanted.get(index) {
            Some((_, Wanted::Int { signed })) => (32, *signed),
            Some((text, Wanted::Long | Wanted::Pointer)) => (64, text.ends_with(['d', 'i'])),
            _ => (if own <= 32 { 32 } else { 64 }, true),
        };
        Some(Slot { bits, is_signed: ty.starts_with('s') || (is_signed && own > 1 && !ty.starts_with('u')) })
    };
    argument_types(op).enumerate().map(slot).collect()
}

fn argument_types(op: Op) -> impl Iterator<Item = String> {
    Vec::from_iter(mlir::operands(op).iter().map(|value| value.r#type().to_string())).into_iter()
}

fn is_printable(ty: &str) -> bool {
    ["f16", "bf16", "f32", "f64"].contains(&ty) || (!types::is_float(ty) && types::bits(ty) <= Some(64))
}

fn need(op: Op) -> Option<Need> {
    if !argument_types(op).all(|ty| is_printable(&ty)) {
        return Some(Need::Incomplete);
    }
    let differs = |(slot, ty): (Option<Slot>, String)| slot.is_some_and(|slot| Some(slot.bits) != types::bits(&ty));
    let is_wrong = slots(op).into_iter().zip(argument_types(op)).any(differs);
    is_wrong.then_some(Need::Wrong("an integer is not passed at the width that the format reads, so other bytes print"))
}

fn apply(code: &Code) -> Result<Outcome> {
    let passed = |(value, slot): (Named, Option<Slot>)| {
        if !is_printable(&value.ty) {
            let help = "convert it to an `f32`, or to an integer of at most 64 bits";
            return Err(refusal(code.op, &format!("the driver cannot print an {}", value.ty), help));
        }
        let Some(Slot { bits, is_signed }) = slot else { return Ok(value) };
        let cast = match () {
            () if types::bits(&value.ty) > Some(bits) => "arith.trunci",
            () if is_signed => "arith.extsi",
            () => "arith.extui",
        };
        Ok(code.cast(cast, &code.retype(&value, &types::lowered(&value.ty)), &format!("i{bits}")))
    };
    code.all_operands().into_iter().zip(slots(code.op)).map(passed).collect::<Result<_>>().map(Outcome::Operands)
}
