//! How the fields of a compiler's own instruction stand for an op's attributes and operands.

use super::AttributeValue;
use crate::{effects::EffectSet, enums::Enum, op::Value, value_type::ValueType};
use std::ops::Range;

/// A field of a compiler's IR that can stand for an attribute of type `T`.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot hold this attribute",
    label = "the op takes `{T}` here",
    note = "use `{T}`, or `Option<{T}>` where the op lets the attribute be left out"
)]
pub trait Given<T> {
    /// The attribute's value.
    fn given(&self) -> Value;
}

#[diagnostic::do_not_recommend]
impl<E: Enum> Given<E> for E {
    fn given(&self) -> Value {
        self.to_value()
    }
}

#[diagnostic::do_not_recommend]
impl<E: Enum> Given<E> for Option<E> {
    fn given(&self) -> Value {
        self.map_or(Value::Absent, |case| case.to_value())
    }
}

macro_rules! given {
    ($($wanted:ty: $($ty:ty),*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Given<$wanted> for $ty {
            fn given(&self) -> Value {
                self.to_value()
            }
        }

        #[diagnostic::do_not_recommend]
        impl Given<$wanted> for Option<$ty> {
            fn given(&self) -> Value {
                self.as_ref().map_or(Value::Absent, AttributeValue::to_value)
            }
        }
    )*)*};
}

given! {
    bool: bool;
    i64: u8, u16, u32, i32, i64;
    Range<i64>: Range<i64>;
    String: String, &str;
    EffectSet: EffectSet;
    ValueType: ValueType;
}

/// A builder's argument as an attribute's value.
pub fn value(argument: impl AttributeValue) -> Value {
    argument.to_value()
}

/// The value of an attribute of type `T`.
pub fn given<T, F: Given<T>>(field: &F) -> Value {
    field.given()
}

/// A field of a compiler's IR that can stand for an operand. `MANY` is whether that is variadic.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot hold this operand",
    label = "this enum names its values by `{Id}`",
    note = "one value is `{Id}` or `Option<{Id}>`; several are `Vec<{Id}>` or `[{Id}; N]`"
)]
pub trait Ids<Id, const MANY: bool> {
    /// The operand's values.
    fn ids(&self) -> &[Id];
}

macro_rules! ids {
    ($([$($generics:tt)*] $ty:ty, $many:literal, |$field:ident| $slice:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<Id, $($generics)*> Ids<Id, $many> for $ty {
            fn ids(&self) -> &[Id] {
                let $field = self;
                $slice
            }
        }
    )*};
}

ids! {
    [] Id, false, |id| std::slice::from_ref(id);
    [] Option<Id>, false, |id| id.as_slice();
    [] Vec<Id>, true, |ids| ids;
    [] Box<[Id]>, true, |ids| ids;
    [] &[Id], true, |ids| ids;
    [const N: usize] [Id; N], true, |ids| ids;
}

/// A field of a compiler's IR whose values can be replaced.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` does not hold values that can be replaced",
    label = "this type names its values by `{Id}`",
    note = "use `{Id}`, `Option<{Id}>`, `Vec<{Id}>` or `[{Id}; N]`; mark a field that holds no value `#[nvvm(skip)]`"
)]
pub trait IdsMut<Id> {
    /// The field's values.
    fn as_ids(&self) -> &[Id];
    /// The field's values.
    fn as_ids_mut(&mut self) -> &mut [Id];
}

macro_rules! ids_mut {
    ($([$($generics:tt)*] $ty:ty, |$field:ident| $shared:expr, $exclusive:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<Id, $($generics)*> IdsMut<Id> for $ty {
            fn as_ids(&self) -> &[Id] {
                let $field = self;
                $shared
            }

            fn as_ids_mut(&mut self) -> &mut [Id] {
                let $field = self;
                $exclusive
            }
        }
    )*};
}

ids_mut! {
    [] Id, |id| std::slice::from_ref(id), std::slice::from_mut(id);
    [] Option<Id>, |id| id.as_slice(), id.as_mut_slice();
    [] Vec<Id>, |ids| ids, ids;
    [] Box<[Id]>, |ids| ids, ids;
    [const N: usize] [Id; N], |ids| ids, ids;
}

/// The values of an operand.
pub fn ids<Id, const MANY: bool, F: Ids<Id, MANY>>(field: &F) -> &[Id] {
    field.ids()
}
