//! Types as arguments, as in `b.load(address, ty::F32)`.
//!
//! They also stand for the cases of `Scalar`, `MmaType` and the like. Where those have signs, an integer is the signed one.

use super::{
    builder::Builder,
    kind::{self, Any, Kind},
    value::{FromValues, Literal, Typed},
};
use melior::ir::{Type, Value, block::BlockArgument, operation::OperationResult};
use nvvm_model::{
    AttributeValue, Tcgen05Input, Tcgen05Output, ValueType,
    op::{Ty, Value as FieldValue},
    query::Given,
};
use std::{fmt, marker::PhantomData};

/// The kind `K`, as a value.
pub struct Of<K>(PhantomData<K>);

/// Any kind as an argument: `ty::of::<Vector<4, F32>>()`.
pub const fn of<K: Kind>() -> Of<K> {
    Of(PhantomData)
}

macro_rules! scalars {
    ($($name:ident $kind:ident,)*) => {$(
        #[doc = concat!("The kind [`", stringify!($kind), "`](kind::", stringify!($kind), ").")]
        pub const $name: Of<kind::$kind> = of();

        #[doc = concat!("The kind [`", stringify!($kind), "`](kind::", stringify!($kind), "), where a Rust type is wanted.")]
        pub type $name = kind::$kind;
    )*};
}

scalars!(I1 I1, I8 I8, I16 I16, I32 I32, I64 I64, I128 I128, F16 F16, BF16 Bf16, F32 F32, F64 F64,);

impl<K> Clone for Of<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Of<K> {}

impl<K: Kind> fmt::Debug for Of<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ValueType::from(*self).fmt(f)
    }
}

impl<K: Kind> From<Of<K>> for ValueType {
    fn from(_: Of<K>) -> Self {
        Self(K::TYPE)
    }
}

impl<K: Kind> AttributeValue for Of<K> {
    fn to_value(&self) -> FieldValue {
        FieldValue::Type(K::TYPE)
    }
}

#[diagnostic::do_not_recommend]
impl<K, T: AttributeValue + From<Of<K>>> Given<T> for Of<K> {
    fn given(&self) -> FieldValue {
        T::from(*self).to_value()
    }
}

macro_rules! cases {
    ($($kind:ident $name:ident::$case:ident,)*) => {$(
        impl From<Of<kind::$kind>> for $name {
            fn from(_: Of<kind::$kind>) -> Self {
                Self::$case
            }
        }
    )*};
}

cases!(F16 Tcgen05Input::F16, Bf16 Tcgen05Input::Bf16, I8 Tcgen05Input::S8,);
cases!(F16 Tcgen05Output::F16, F32 Tcgen05Output::F32, I32 Tcgen05Output::S32,);

/// What an op takes for a type. A constant of this module gives a [`Typed`] result. A [`ValueType`] or a melior
/// type, which rustc knows nothing of, gives a melior value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a type",
    note = "give `ty::F32` or the like, `ty::of::<K>()`, a `ValueType` or a melior `Type`"
)]
pub trait TypeArgument<'c, 'a>: Copy {
    /// The Rust type of a value of this type.
    type Value: FromValues<'c, 'a>;

    #[doc(hidden)]
    fn value_type(self) -> ValueType;

    #[doc(hidden)]
    fn in_context(self, builder: &Builder<'c>) -> Type<'c> {
        builder.parse_type(self.value_type().0)
    }
}

impl<'c, 'a, K: Kind> TypeArgument<'c, 'a> for Of<K> {
    type Value = Typed<'c, 'a, K>;

    fn value_type(self) -> ValueType {
        self.into()
    }
}

impl<'c, 'a> TypeArgument<'c, 'a> for ValueType {
    type Value = Value<'c, 'a>;

    fn value_type(self) -> Self {
        self
    }
}

impl<'c, 'a> TypeArgument<'c, 'a> for Type<'c> {
    type Value = Value<'c, 'a>;

    fn value_type(self) -> ValueType {
        ValueType(Ty::from_mlir(&self.to_string()))
    }

    fn in_context(self, _: &Builder<'c>) -> Type<'c> {
        self
    }
}

/// What rustc knows of an operand's type, from which that of an ordinary op's result follows: a [`Typed`] value gives
/// a typed result, a melior value an untyped one, and a Rust number takes the type of the operand beside it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an operand of an ordinary op",
    note = "give a `Typed` value, a melior `Value` or a number; a pending result must pass through its wait first"
)]
pub trait OperandType<'c, 'a> {
    /// The kind that the operands beside it must have.
    type Kind;
    /// The Rust type of a value of its type.
    type Value: FromValues<'c, 'a>;
    /// The same, but for a Rust number, `T`.
    type Or<T: FromValues<'c, 'a>>: FromValues<'c, 'a>;
}

impl<'c, 'a, K> OperandType<'c, 'a> for Typed<'c, '_, K> {
    type Kind = K;
    type Value = Typed<'c, 'a, K>;
    type Or<T: FromValues<'c, 'a>> = Self::Value;
}

impl<'c, 'a, L: Literal> OperandType<'c, 'a> for L {
    type Kind = Any;
    type Value = Typed<'c, 'a, L::Kind>;
    type Or<T: FromValues<'c, 'a>> = T;
}

macro_rules! untyped {
    ($($ty:ident),*) => {$(
        impl<'c, 'a> OperandType<'c, 'a> for $ty<'c, '_> {
            type Kind = Any;
            type Value = Value<'c, 'a>;
            type Or<T: FromValues<'c, 'a>> = Self::Value;
        }
    )*};
}

untyped!(Value, OperationResult, BlockArgument);
