//! A vector such as `<8 x i1>` or `<3 x i7>` is declared as a parameter with its lanes packed, and then read and
//! written with a byte or more for each. The later lanes lie outside the parameter.
//! A kernel's `i24` is declared as a `.u24`, which PTX lacks.
//!
//! The vector travels as its packed bytes, and the integer as a wider one.

use super::Outcome;
use crate::ffi::llvm::{Builder, Machine, Module, Op, Shape, Type, Value};

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.carry_values(carrier, convert);
    module.carry_kernel_parameters(whole_integer, convert);
    Ok(())
}

/// Of an integer, or a vector of them.
fn integer_bits(ty: Type) -> Option<u32> {
    let Shape::Int(bits) = ty.lane().shape() else { return None };
    Some(ty.parts().max(1) as u32 * bits)
}

fn whole_integer<'m>(b: &Builder<'m>, ty: Type<'m>) -> Type<'m> {
    match ty.shape() {
        Shape::Int(bits @ 2..=64) => b.int(bits.next_power_of_two().max(8)),
        Shape::Int(bits @ 65..) => b.int(bits.next_multiple_of(64)),
        _ => ty,
    }
}

fn carrier<'m>(b: &Builder<'m>, ty: Type<'m>) -> Type<'m> {
    match (ty.shape(), ty.lane().shape()) {
        (Shape::Vector(_, count), Shape::Int(bits)) if bits < 8 || !bits.is_power_of_two() => {
            b.int(8).vector((count * u64::from(bits)).div_ceil(8))
        }
        (Shape::Array(element, count), ..) => carrier(b, element).array(count),
        (Shape::Struct(count), ..) => {
            let fields = Vec::from_iter((0..count).map(|index| carrier(b, ty.part(index))));
            if (0..).zip(&fields).all(|(index, field)| *field == ty.part(index)) { ty } else { b.structure(&fields) }
        }
        _ => ty,
    }
}

fn convert<'m>(b: &Builder<'m>, value: Value<'m>, to: Type<'m>) -> Value<'m> {
    match integer_bits(value.llvm_type()).zip(integer_bits(to)) {
        _ if value.llvm_type() == to => value,
        Some((have, want)) => {
            let whole = b.cast(Op::BITCAST, value, b.int(have));
            b.cast(Op::BITCAST, b.cast(if have < want { Op::ZEXT } else { Op::TRUNC }, whole, b.int(want)), to)
        }
        None => b.gather(to, (0..to.parts()).map(|index| convert(b, b.part(value, index), to.part(index)))),
    }
}
