//! Follows, bit by bit, the values that nothing wrote.

use nvvm_model::does::{Operation, mask};

/// The bits of a result that hang on unknown bits of its operands.
pub fn unknown_result(operation: Operation, values: [u64; 3], unknown: [u64; 3]) -> u64 {
    let ([a, b, c], [x, y, z]) = (values, unknown);
    match operation {
        Operation::Move | Operation::Extract { .. } | Operation::SignExtend { .. } => operation.apply(unknown),
        Operation::Insert(offset) => x & mask(offset) | y << offset,
        Operation::And => x & (b | y) | y & (a | x),
        Operation::Or => x & (!b | y) | y & (!a | x),
        Operation::Xor => x | y,
        Operation::Select if x & 1 == 0 => operation.apply([a, y, z]),
        Operation::Select => y | z | (b ^ c),
        Operation::ShiftLeft(_) | Operation::ShiftRight | Operation::ShiftRightSigned(_) if y == 0 => {
            operation.apply([x, b, b])
        }
        Operation::Multiply(_) if a | x == 0 || b | y == 0 => 0,
        _ if x | y | z == 0 => 0,
        // A carry goes only upwards.
        Operation::Add(bits) | Operation::Subtract(bits) | Operation::Multiply(bits) => {
            ((x | y) | (x | y).wrapping_neg()) & mask(bits)
        }
        Operation::Compare(..) => 1,
        _ => u64::MAX,
    }
}
