//! Follows a result into and out of the structs and vectors that hold it.

use crate::{
    build::{dialects, value::type_of},
    ffi::mlir::{self, Op},
};
use melior::ir::{Value, operation::OperationLike};
use nvvm_model::op::Ty;

/// One bit for each member of a struct, or lane of a vector. A scalar is `WHOLE`.
pub type Parts = u128;
pub const WHOLE: Parts = Parts::MAX;

fn bit(index: i64) -> Option<Parts> {
    Parts::checked_shl(1, index.try_into().ok()?)
}

fn is_whole(value: Value, parts: Parts) -> bool {
    parts == WHOLE
        || matches!(type_of(value), Ty::Vector(count, _) | Ty::Struct(count, ..) if parts.trailing_ones() >= count.into())
}

/// The part that an insert or an extract names, if it is a constant and at the top level.
fn named_part(op: Op, operands: &[Value]) -> Option<Parts> {
    let Some(position) = mlir::attribute(op, "position") else {
        return bit(dialects::integer_constant(*operands.last()?)?);
    };
    bit(position.to_string().strip_prefix("array<i64: ")?.strip_suffix('>')?.parse().ok()?)
}

/// The part of its result that some assembly keeps in the register of this operand.
fn tied_part(op: Op, operand: usize) -> Option<Parts> {
    let constraints = mlir::text_of(op, "constraints")?;
    let (outputs, inputs): (Vec<&str>, Vec<&str>) = constraints.split(',').partition(|entry| entry.starts_with('='));
    let output = inputs.get(operand)?.parse().ok()?;
    if outputs.len() == 1 { Some(WHOLE) } else { bit(output) }
}

/// Whether an op only moves this operand's bits.
pub fn only_moves(op: Op, operand: usize) -> bool {
    match mlir::name(op) {
        "llvm.select" | "arith.select" => operand > 0,
        "arith.bitcast" | "llvm.freeze" | "llvm.shufflevector" => true,
        _ => dialects::is_repacking(op),
    }
}

/// Where these parts of an operand are in the result of an op that moves it, or of assembly that is
/// tied to it. Gives none where that is not certain, so that nothing else is taken for the result.
pub fn moved(op: Op, operands: &[Value], operand: usize, parts: Parts) -> Parts {
    let whole = || is_whole(operands[operand], parts);
    let found = match (mlir::name(op), operand) {
        _ if op.result_count() != 1 => None,
        (dialects::INLINE_ASM, _) => tied_part(op, operand),
        ("llvm.extractvalue" | "llvm.extractelement", 0) => {
            (parts == WHOLE || named_part(op, operands).is_some_and(|part| parts & part != 0)).then_some(WHOLE)
        }
        ("llvm.insertvalue" | "llvm.insertelement", 0) => named_part(op, operands).map(|part| parts & !part),
        ("llvm.insertvalue" | "llvm.insertelement", 1) => named_part(op, operands).filter(|_| whole()),
        ("llvm.shufflevector", 0) => (whole() && takes_only_first(op, operands[0])).then_some(WHOLE),
        ("llvm.select" | "arith.select" | "llvm.freeze", _) => Some(parts),
        (_, 0) => whole().then_some(WHOLE),
        _ => None,
    };
    found.unwrap_or(0)
}

/// Whether a shuffle takes all its lanes from its first vector.
fn takes_only_first(shuffle: Op, first: Value) -> bool {
    let (Ty::Vector(lanes, _), Some(mask)) = (type_of(first), mlir::attribute(shuffle, "mask")) else { return false };
    mask.to_string().split([':', ',', '>']).filter_map(|word| word.trim().parse::<u16>().ok()).all(|lane| lane < lanes)
}
