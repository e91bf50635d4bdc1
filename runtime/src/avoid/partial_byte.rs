//! The optimiser narrows a load of eight bits to the four that are used, as a `<4 x i1>` or an `i4`. The code generator takes the
//! rest of that byte to be zero, and does not mask the last lane.
//!
//! So whole bytes are loaded, and then cut.

use super::Outcome;
use crate::ffi::llvm::{Machine, Module, Op, Shape};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    module.replace(&[Op::LOAD], |b, load| {
        let ty = load.value().llvm_type();
        let bits = matches!(ty.shape(), Shape::Vector(..) | Shape::Int(2..))
            .then(|| layout.bits(ty) as u32)
            .filter(|bits| bits % 8 != 0)?;
        let bytes = b.load(b.int(bits.next_multiple_of(8)), load.address()?, load.alignment()).behave_like(load);
        Some(b.cast(Op::BITCAST, b.cast(Op::TRUNC, bytes.value(), b.int(bits)), ty))
    });
    Ok(())
}
