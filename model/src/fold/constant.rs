//! A value that is known while compiling.

use crate::{
    does::sign_extend,
    error::{Error, ErrorKind, Result},
    op::{Scalar, Ty},
    value_type::ValueType,
};

/// A value of any type that an op takes, as its bits. So two are equal only if every bit is: `0.0` is not `-0.0`.
///
/// It comes `From` a `bool`, an integer or a float.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstantValue {
    ty: ValueType,
    elements: Vec<u128>,
}

/// The bits of each number in a value of this type.
fn element_bits(ty: Ty) -> u32 {
    ty.member().element().bits().max(1)
}

impl ConstantValue {
    /// From the bits of each element: one for a scalar, and one for each lane of a vector.
    pub fn new(ty: ValueType, elements: impl IntoIterator<Item = u128>) -> Result<Self> {
        let (elements, bits) = (Vec::from_iter(elements), element_bits(ty.0));
        let count = (ty.0.bits() / bits) as usize;
        if elements.len() == count && elements.iter().all(|element| element.unbounded_shr(bits) == 0) {
            return Ok(Self { ty, elements });
        }
        Err(Error::new(ErrorKind::Argument, format!("{elements:?} are not the bits of a `{ty}`"))
            .with_help(format!("give {count} of at most {bits} bits")))
    }

    /// Its type.
    pub fn ty(&self) -> ValueType {
        self.ty
    }

    /// The bits of each element.
    pub fn elements(&self) -> &[u128] {
        &self.elements
    }

    /// An integer of up to 64 bits, extended by its sign.
    pub fn to_i64(&self) -> Option<i64> {
        let Ty::Scalar(Scalar::Int(bits @ ..=64)) = self.ty.0 else { return None };
        Some(sign_extend(self.elements[0] as u64, bits.into()))
    }

    /// The value of an `f32`.
    pub fn to_f32(&self) -> Option<f32> {
        (self.ty == ValueType::F32).then(|| f32::from_bits(self.elements[0] as u32))
    }

    /// The value of an `f64`.
    pub fn to_f64(&self) -> Option<f64> {
        (self.ty == ValueType::F64).then(|| f64::from_bits(self.elements[0] as u64))
    }

    /// As a program's registers hold it.
    pub(super) fn registers(&self) -> impl Iterator<Item = u64> {
        let each = element_bits(self.ty.0).div_ceil(64);
        self.elements.iter().flat_map(move |element| (0..each).map(move |half| (element >> (64 * half)) as u64))
    }

    pub(super) fn from_registers(ty: Ty, registers: &mut impl Iterator<Item = u64>) -> Self {
        let bits = element_bits(ty);
        let element =
            |_| (0..bits.div_ceil(64)).zip(&mut *registers).map(|(half, word)| u128::from(word) << (64 * half)).sum();
        Self { ty: ValueType(ty), elements: (0..ty.bits() / bits).map(element).collect() }
    }
}

macro_rules! from_numbers {
    ($($rust:ty => $ty:ident, $bits:expr;)*) => {$(
        impl From<$rust> for ConstantValue {
            fn from(value: $rust) -> Self {
                Self { ty: ValueType::$ty, elements: vec![$bits(value).into()] }
            }
        }
    )*};
}

from_numbers! {
    bool => I1, u8::from;
    u8 => I8, u8::from;
    i8 => I8, i8::cast_unsigned;
    u16 => I16, u16::from;
    i16 => I16, i16::cast_unsigned;
    u32 => I32, u32::from;
    i32 => I32, i32::cast_unsigned;
    u64 => I64, u64::from;
    i64 => I64, i64::cast_unsigned;
    f32 => F32, f32::to_bits;
    f64 => F64, f64::to_bits;
}
