//! Typed values, and what an operand can be given.

use super::kind::{self, Accepts, AcceptsInteger, InFlight, Kind};
use melior::ir::{Value, ValueLike, block::BlockArgument, operation::OperationResult};
use nvvm_model::{
    Error, ErrorKind, Op, OpInfo, Result, Tcgen05Instruction, Tcgen05ScaledInstruction,
    op::{Scalar, Ty},
};
use std::{fmt, marker::PhantomData};

/// A melior value whose type is known to be `K`.
pub struct Typed<'c, 'a, K>(Value<'c, 'a>, PhantomData<K>);

/// The result of an asynchronous op whose wait is known only at run time, as in [`Lowered`](crate::Lowered).
///
/// It is a [`PendingOn`] that the [`release`](crate::PassThrough::release) of any wait takes.
#[derive(Clone, Copy, Debug)]
#[must_use = "give this to the wait's `release`, and use what that returns"]
pub struct Pending<'c, 'a>(Value<'c, 'a>);

impl<'c, 'a> Pending<'c, 'a> {
    /// The value as it is, to carry through a loop or a branch to its wait. Nothing stops the
    /// optimiser from moving any other use of it above the wait.
    pub fn in_flight(self) -> Value<'c, 'a> {
        self.0
    }
}

/// The result of an asynchronous op, which only the wait `W` makes usable.
///
/// [`start`](crate::Start::start) gives one, and the wait's [`release`](crate::PassThrough::release) takes it.
#[must_use = "give this to the wait's `release`, and use what that returns"]
pub struct PendingOn<'c, 'a, W>(Value<'c, 'a>, PhantomData<W>);

impl<'c, 'a, W> PendingOn<'c, 'a, W> {
    /// The value as it is, for an op of your own. Nothing stops the optimiser from moving a use of it above the wait.
    pub fn in_flight(self) -> Value<'c, 'a> {
        self.0
    }
}

impl<W> Clone for PendingOn<'_, '_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for PendingOn<'_, '_, W> {}

impl<W> fmt::Debug for PendingOn<'_, '_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PendingOn").field(&self.0).finish()
    }
}

/// Treats a ready value as pending, as a loop that accumulates must treat its first.
impl<'c, 'a, W> From<Value<'c, 'a>> for PendingOn<'c, 'a, W> {
    fn from(value: Value<'c, 'a>) -> Self {
        Self(value, PhantomData)
    }
}

impl<'c, 'a, K> Typed<'c, 'a, K> {
    pub(super) fn new(value: Value<'c, 'a>) -> Self {
        Self(value, PhantomData)
    }

    /// The melior value.
    pub fn value(self) -> Value<'c, 'a> {
        self.0
    }
}

impl<K> Clone for Typed<'_, '_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Typed<'_, '_, K> {}

impl<K> fmt::Debug for Typed<'_, '_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'c, 'a, K> From<Typed<'c, 'a, K>> for Value<'c, 'a> {
    fn from(typed: Typed<'c, 'a, K>) -> Self {
        typed.0
    }
}

impl<'c, 'a, K: Kind> TryFrom<Value<'c, 'a>> for Typed<'c, 'a, K> {
    type Error = Error;

    fn try_from(value: Value<'c, 'a>) -> Result<Self> {
        if type_of(value) == K::TYPE {
            return Ok(Self::new(value));
        }
        Err(Error::new(
            ErrorKind::Argument,
            format!("expected a value of type {}, found {}", K::TYPE.mlir(), value.r#type()),
        ))
    }
}

pub fn type_of(value: Value) -> Ty {
    Ty::from_mlir(&value.r#type().to_string())
}

/// One value of an operand, as it was given.
#[derive(Clone, Copy)]
pub enum Input<'c, 'a> {
    Value(Value<'c, 'a>),
    /// An integer or a float's bits, and the type that its Rust type suggests.
    Literal(i128, Scalar),
}

impl<'c, 'a> Input<'c, 'a> {
    pub(super) fn value(self) -> Option<Value<'c, 'a>> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub(super) fn literal(self) -> Option<(i128, Ty)> {
        if let Self::Literal(bits, scalar) = self { Some((bits, Ty::Scalar(scalar))) } else { None }
    }
}

/// What an operand of kind `K` can be given: a [`Typed`] value, a Rust number or `bool`, which
/// becomes a constant, or a melior value, whose type `build()` checks.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an operand of kind `{K}`",
    label = "the operand takes `{K}`",
    note = "give a `Typed` value, a melior `Value` or a number; a pending result must pass through its wait first"
)]
pub trait Operand<'c, 'a, K>: Copy {
    #[doc(hidden)]
    fn input(self) -> Input<'c, 'a>;

    /// Whether rustc gives this type to a number with no suffix.
    #[doc(hidden)]
    const IS_DEFAULT: bool = false;

    /// The wait that it is pending on, if its type says.
    #[doc(hidden)]
    #[inline(always)]
    fn wait() -> Option<&'static OpInfo> {
        None
    }
}

impl<'c, 'a, 'v: 'a, K: Accepts<T>, T> Operand<'c, 'a, K> for Typed<'c, 'v, T> {
    fn input(self) -> Input<'c, 'a> {
        Input::Value(self.0)
    }
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, 'v: 'a> Operand<'c, 'a, InFlight> for Pending<'c, 'v> {
    fn input(self) -> Input<'c, 'a> {
        Input::Value(self.0)
    }
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, 'v: 'a, W: Op> Operand<'c, 'a, InFlight> for PendingOn<'c, 'v, W> {
    fn input(self) -> Input<'c, 'a> {
        Input::Value(self.0)
    }

    fn wait() -> Option<&'static OpInfo> {
        Some(W::info())
    }
}

macro_rules! untyped_operands {
    ($($ty:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'c, 'a, 'v: 'a, K> Operand<'c, 'a, K> for $ty<'c, 'v> {
            fn input(self) -> Input<'c, 'a> {
                Input::Value(self.into())
            }
        }
    )*};
}

untyped_operands!(Value, OperationResult, BlockArgument);

/// A Rust number or `bool` that can become a constant.
pub trait Literal: Copy {
    /// The constant's kind.
    type Kind: Kind;

    #[doc(hidden)]
    const SCALAR: Scalar = match Self::Kind::TYPE {
        Ty::Scalar(scalar) => scalar,
        _ => panic!("a literal's kind is a scalar"),
    };

    #[doc(hidden)]
    fn bits(self) -> i128;
}

macro_rules! literals {
    ($($ty:ty => $kind:ident, $bound:path, |$value:ident| $bits:expr $(, default: $is_default:literal)?;)*) => {$(
        impl Literal for $ty {
            type Kind = kind::$kind;

            fn bits(self) -> i128 {
                let $value = self;
                $bits
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'c, 'a, K: $bound> Operand<'c, 'a, K> for $ty {
            $(const IS_DEFAULT: bool = $is_default;)?

            fn input(self) -> Input<'c, 'a> {
                Input::Literal(self.bits(), Self::SCALAR)
            }
        }
    )*};
}

literals! {
    bool => I1, Accepts<kind::I1>, |value| value.into();
    i8 => I8, AcceptsInteger, |value| value.into();
    u8 => I8, AcceptsInteger, |value| value.into();
    i16 => I16, AcceptsInteger, |value| value.into();
    u16 => I16, AcceptsInteger, |value| value.into();
    i32 => I32, AcceptsInteger, |value| value.into(), default: true;
    u32 => I32, AcceptsInteger, |value| value.into();
    i64 => I64, AcceptsInteger, |value| value.into();
    u64 => I64, Accepts<kind::I64>, |value| value.into();
    isize => I64, AcceptsInteger, |value| value as i128;
    usize => I64, AcceptsInteger, |value| value as i128;
    f32 => F32, Accepts<kind::F32>, |value| value.to_bits().into();
    f64 => F64, Accepts<kind::F64>, |value| value.to_bits().into(), default: true;
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, K: Accepts<kind::I32>> Operand<'c, 'a, K> for Tcgen05Instruction {
    fn input(self) -> Input<'c, 'a> {
        Input::Literal(self.bits().into(), u32::SCALAR)
    }
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, K: Accepts<kind::I32>> Operand<'c, 'a, K> for Tcgen05ScaledInstruction {
    fn input(self) -> Input<'c, 'a> {
        Input::Literal(self.bits().into(), u32::SCALAR)
    }
}

/// A Rust type for the values of one field.
#[doc(hidden)]
pub trait FromValues<'c, 'a>: Sized {
    /// `None` if there are too few.
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self>;
}

impl<'c, 'a> FromValues<'c, 'a> for Value<'c, 'a> {
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self> {
        values.next()
    }
}

impl<'c, 'a, K> FromValues<'c, 'a> for Typed<'c, 'a, K> {
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self> {
        values.next().map(Self::new)
    }
}

impl<'c, 'a> FromValues<'c, 'a> for Pending<'c, 'a> {
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self> {
        values.next().map(Self)
    }
}

impl<'c, 'a, W> FromValues<'c, 'a> for PendingOn<'c, 'a, W> {
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self> {
        values.next().map(Self::from)
    }
}

impl<'c, 'a, T: FromValues<'c, 'a>> FromValues<'c, 'a> for Option<T> {
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self> {
        Some(T::from_values(values))
    }
}

impl<'c, 'a, T: FromValues<'c, 'a>> FromValues<'c, 'a> for Vec<T> {
    fn from_values(values: &mut impl Iterator<Item = Value<'c, 'a>>) -> Option<Self> {
        let mut all = Vec::with_capacity(values.size_hint().0);
        all.extend(std::iter::from_fn(|| T::from_values(values)));
        Some(all)
    }
}
