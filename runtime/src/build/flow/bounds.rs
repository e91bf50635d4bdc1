//! How large an integer can be, as far as the ops that made it show.

use crate::{
    build::{builder::Cursor, dialects, sources::argument, value::type_of},
    ffi::mlir::{self, Op},
};
use melior::ir::{BlockLike, Value};

/// Each step may look at two operands.
const MAX_DEPTH: usize = 6;

/// The least and the greatest value, read as signed.
pub type Bounds = (i128, i128);

fn of_width(bits: u32) -> Bounds {
    (-1 << (bits - 1), (1 << (bits - 1)) - 1)
}

/// What an op's `range` attribute promises.
fn promised(op: Op) -> Option<Bounds> {
    let text = mlir::attribute(op, "range")?.to_string();
    let mut numbers = text.trim_end_matches('>').split(", ").skip(1).map(|number| number.parse::<i128>().ok());
    let (first, end) = (numbers.next()??, numbers.next()??);
    (first < end).then_some((first, end - 1))
}

impl Cursor<'_, '_> {
    pub(super) fn bounds(&self, value: Value) -> Bounds {
        self.bounds_within(value, MAX_DEPTH)
    }

    fn bounds_within(&self, value: Value, depth: usize) -> Bounds {
        let (least, most) = of_width(type_of(value).bits().clamp(1, 127));
        let found = depth.checked_sub(1).and_then(|depth| self.derived_bounds(value, depth));
        // A result outside the type has wrapped around.
        found.filter(|(low, high)| least <= *low && *high <= most).unwrap_or((least, most))
    }

    fn derived_bounds(&self, value: Value, depth: usize) -> Option<Bounds> {
        let operand = |op: Op, index: usize| Some(self.bounds_within(*mlir::operands(op).get(index)?, depth));
        let Some(op) = mlir::defining_op(value) else {
            let (block, _) = argument(value).filter(|(_, index)| *index == 0)?;
            let is_counted =
                |op: &Op| mlir::name(*op) == dialects::FOR && mlir::attribute(*op, "unsignedCmp").is_none();
            let counted = block.parent_operation().filter(is_counted)?;
            let (start, end) = (operand(counted, 0)?.0, operand(counted, 1)?.1);
            return Some((start, start.max(end - 1)));
        };
        let register = || self.builder.0.register_limits.borrow().get(mlir::name(op)).map(|most| (0, *most));
        let constant = dialects::integer_constant(value).map(|number| (number.into(), number.into()));
        if let Some(known) = constant.or_else(|| promised(op)).or_else(register) {
            return Some(known);
        }
        let name = mlir::name(op).strip_prefix("llvm.")?;
        let source = *mlir::operands(op).first().filter(|first| matches!(type_of(**first).bits(), 1..=64))?;
        let (a, unsigned_most) = (operand(op, 0)?, (1_i128 << type_of(source).bits()) - 1);
        let unsigned = |(low, high): Bounds| if low < 0 { unsigned_most } else { high };
        match name {
            "sext" | "trunc" => return Some(a),
            "zext" => return Some((0, unsigned(a))),
            _ => {}
        }
        let b = operand(op, 1)?;
        let shift = |amount: i128| u32::try_from(amount).ok().filter(|amount| *amount < 64);
        Some(match name {
            "select" => operand(op, 2).map(|c| (b.0.min(c.0), b.1.max(c.1)))?,
            "add" => (a.0 + b.0, a.1 + b.1),
            "sub" => (a.0 - b.1, a.1 - b.0),
            "mul" if a.0 >= 0 && b.0 >= 0 => (a.0 * b.0, a.1 * b.1),
            "shl" if a.0 >= 0 => (a.0 << shift(b.0)?, a.1 << shift(b.1)?),
            "lshr" => (0, unsigned(a) >> shift(b.0)?),
            "ashr" => (a.0.min(0) >> shift(b.0)?, a.1.max(0) >> shift(b.0)?),
            "and" | "intr.umin" => (0, unsigned(a).min(unsigned(b))),
            "intr.smin" => (a.0.min(b.0), a.1.min(b.1)),
            "intr.smax" => (a.0.max(b.0), a.1.max(b.1)),
            "udiv" if b.0 > 0 => (0, unsigned(a) / b.0),
            "sdiv" if b.0 > 0 => (a.0.min(0) / b.0, a.1.max(0) / b.0),
            "urem" => (0, unsigned(b).max(1) - 1),
            "srem" if b.0 > 0 => (1 - b.1, b.1 - 1),
            _ => return None,
        })
    }
}
