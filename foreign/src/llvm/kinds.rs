//! The part that an instruction plays, with the sizes and offsets of what it touches.

use nvvm_analysis::description::Kind;
use nvvm_runtime::toolbox::llvm::{Instruction, Layout, Op, Opcode, Shape, Value};

/// A constant integer, with its sign.
pub fn integer(value: Value) -> Option<i64> {
    let Shape::Int(bits) = value.llvm_type().shape() else { return None };
    value.number().map(|number| (number << (64 - bits)).cast_signed() >> (64 - bits))
}

/// How many bytes an address calculation adds, if its indices are constant.
fn offset(layout: &Layout, calculation: Instruction, indices: &[Value]) -> Option<i64> {
    let (mut whole, mut total) = (calculation.value().pointee()?.array(1), 0_i64);
    for index in indices {
        let index = integer(*index)?;
        let part = whole.part(index.cast_unsigned());
        let step = match whole.shape() {
            Shape::Struct(_) => (layout.start(whole, index.cast_unsigned()) / 8).try_into().ok()?,
            Shape::Array(..) | Shape::Vector(..) => index.checked_mul(layout.size(part).try_into().ok()?)?,
            _ => return None,
        };
        (whole, total) = (part, total.checked_add(step)?);
    }
    Some(total)
}

/// A call is [`Kind::Op`] here.
pub fn kind(layout: &Layout, instruction: Instruction, operands: &[Value]) -> Kind {
    let only = || if let [only] = instruction.indices()[..] { Some(only) } else { None };
    let lane = || integer(*operands.last()?)?.try_into().ok();
    let bytes = |value: Value| Some(layout.size(value.llvm_type())).filter(|bytes| *bytes > 0);
    let parts = || operands[0].llvm_type().parts() as usize;
    match (instruction.op(), instruction.opcode()) {
        (Op::RET, _) => Kind::Return,
        (Op::GEP, _) => Kind::Offset(offset(layout, instruction, &operands[1..])),
        (Op::ADDRSPACECAST, _) => Kind::Offset(Some(0)),
        (Op::EXTRACTVALUE, _) => Kind::Extract(only()),
        (Op::EXTRACTELEMENT, _) => Kind::Extract(lane()),
        (Op::INSERTVALUE, _) => Kind::Insert { part: only(), of: parts() },
        (Op::INSERTELEMENT, _) => Kind::Insert { part: lane(), of: parts() },
        (Op::SHUFFLE, _) => Kind::Mix,
        (Op::SELECT, _) => Kind::Select,
        (Op::TRUNC | Op::ZEXT | Op::FREEZE, _) | (_, Opcode::Cast) => Kind::Cast,
        (Op::ALLOCA, _) => Kind::Slot,
        (Op::PHI, _) => Kind::Phi,
        (Op::LOAD, _) => Kind::Load(bytes(instruction.value())),
        (Op::STORE, _) => Kind::Store(bytes(operands[1])),
        (Op::ATOMICRMW | Op::CMPXCHG, _) => Kind::Atomic,
        (_, Opcode::Terminator) => Kind::Branch,
        _ if instruction.tests_equality() => Kind::Equality,
        _ => Kind::Op,
    }
}
