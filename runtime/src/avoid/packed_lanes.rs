//! When the optimiser folds a `bitcast` between vectors, it takes the one's lanes to be a whole number of the other's.
//! So a `<2 x i24>` becomes two `i16` in place of three. It also makes such casts itself, when it cuts an `i24` out of
//! the `i48` that a vector was cast to.
//!
//! The bits pass through an annotation, which the optimiser cannot see through and the code generator drops.

use super::Outcome;
use crate::ffi::llvm::{Builder, Machine, Module, Op, Shape, Type, Value};
use nvvm_model::op::Space;

fn is_vector(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Vector(..))
}

fn has_odd_width(ty: Type) -> bool {
    matches!(ty.lane().shape(), Shape::Int(bits) if !bits.is_power_of_two())
}

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    module.replace(&[Op::BITCAST, Op::LOAD, Op::STORE], |b, old| {
        let (first, to) = (old.value().operand(0)?, old.value().llvm_type());
        let types = [first.llvm_type(), to];
        let vector = types.into_iter().find(|ty| is_vector(*ty)).filter(|_| types.into_iter().any(has_odd_width))?;
        let whole = b.int(layout.bits(vector) as u32);
        Some(match old.op() {
            Op::STORE => b.store(hidden(b, first, whole), old.address()?, old.alignment()).behave_like(old).value(),
            Op::LOAD => {
                let loaded = b.load(whole, first, old.alignment()).behave_like(old).value();
                b.cast(Op::BITCAST, hidden(b, loaded, whole), to)
            }
            _ => b.cast(Op::BITCAST, hidden(b, first, whole), to),
        })
    });
    Ok(())
}

fn hidden<'m>(b: &Builder<'m>, value: Value<'m>, whole: Type<'m>) -> Value<'m> {
    let (bits, text) = (b.cast(Op::BITCAST, value, whole), b.pointer(Space::Generic as u32));
    b.intrinsic("llvm.annotation", &[whole, text], &[bits, text.zero(), text.zero(), b.int(32).zero()]).value()
}
