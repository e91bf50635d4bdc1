//! The code generator has two faults with a load of less than whole bytes.
//!
//! - It takes the rest of the byte of a `<4 x i1>` or an `i4` to be zero, though the optimiser narrows loads to those.
//! - It forgets that a load of an `i1` comes before what follows. A store may pass it, and a volatile one may vanish.
//!
//! So whole bytes are loaded, and then cut.

use super::{
    Outcome,
    support::{holds, inside},
};
use crate::ffi::llvm::{Builder, Instruction, Layout, Machine, Module, Op, Shape, Type, Value};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    module.replace(&[Op::LOAD], |b, load| {
        let ty = load.value().llvm_type();
        has_partial_byte(&layout, ty).then(|| in_whole_bytes(b, &layout, load, ty, 0))
    });
    Ok(())
}

fn has_partial_byte(layout: &Layout, ty: Type) -> bool {
    holds(ty, &|part| matches!(part.shape(), Shape::Int(_) | Shape::Vector(..)) && !layout.bits(part).is_multiple_of(8))
}

/// The part of what `old` loads that lies at this offset.
fn in_whole_bytes<'m>(b: &Builder<'m>, layout: &Layout, old: Instruction<'m>, ty: Type<'m>, offset: u64) -> Value<'m> {
    let load = |ty| {
        let (address, alignment) = inside(b, old, offset);
        b.load(ty, address, alignment).behave_like(old).value()
    };
    if !has_partial_byte(layout, ty) {
        return load(ty);
    }
    if matches!(ty.shape(), Shape::Array(..) | Shape::Struct(_)) {
        let part = |index| in_whole_bytes(b, layout, old, ty.part(index), offset + layout.start(ty, index) / 8);
        return b.gather(ty, (0..ty.parts()).map(part));
    }
    let bits = layout.bits(ty) as u32;
    b.cast(Op::BITCAST, b.cast(Op::TRUNC, load(b.int(bits.next_multiple_of(8))), b.int(bits)), ty)
}
