//! What a branch, a loop or a call can carry.

use crate::build::value::{FromValues, Input, Literal, Operand, Pending, PendingOn, Typed};
use melior::ir::Value;

/// The values that something [`Carried`] has given, in order.
pub struct Given<'c, 'a> {
    /// Each with whether it is pending.
    pub(in crate::build) inputs: Vec<(Input<'c, 'a>, bool)>,
    /// The length of each `Vec` and `Option`.
    pub(in crate::build) lengths: Vec<usize>,
}

impl<'c, 'a> Given<'c, 'a> {
    pub(in crate::build) fn of(carried: &impl Carried<'c, 'a>) -> Self {
        let mut given = Self::ready(&[]);
        carried.give(&mut given);
        given
    }

    pub(in crate::build) fn ready(inputs: &[Input<'c, 'a>]) -> Self {
        Self { inputs: inputs.iter().map(|input| (*input, false)).collect(), lengths: Vec::new() }
    }
}

/// New values for something that is [`Carried`]: one for each that it gave.
pub struct Supply<'c, 'a>(std::vec::IntoIter<Value<'c, 'a>>);

impl<'c, 'a> Supply<'c, 'a> {
    pub(in crate::build) fn new(values: Vec<Value<'c, 'a>>) -> Self {
        Self(values.into_iter())
    }

    pub(in crate::build) fn next<T: FromValues<'c, 'a>>(&mut self) -> T {
        T::from_values(&mut self.0).expect("`Carried::take` takes just what `give` gave")
    }
}

/// What a branch, a loop or a call can carry: a value, a pending one or a Rust number, and any tuple,
/// array, `Vec` or `Option` of those. A struct of your own passes on to its fields:
///
/// ```ignore
/// impl<'c, 'a> Carried<'c, 'a> for Row<'c, 'a> {
///     type Values = Self;
///
///     fn give(&self, to: &mut Given<'c, 'a>) {
///         (self.peak, self.total).give(to);
///     }
///
///     fn take(&self, from: &mut Supply<'c, 'a>) -> Self {
///         let (peak, total) = (self.peak, self.total).take(from);
///         Self { peak, total, ..*self }
///     }
/// }
///
/// impl<'c, 'a> Fits<'c, 'a, Self> for Row<'c, 'a> {}
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be carried",
    note = "give values or numbers, alone or in tuples, arrays and `Vec`s; a struct must implement `Carried` and `Fits`"
)]
pub trait Carried<'c, 'a> {
    /// What arrives: the same, with a [`Typed`] value in place of each Rust number.
    type Values;

    /// Gives its values.
    fn give(&self, to: &mut Given<'c, 'a>);

    /// The same with new values. It must take the parts that it gave, in their order; taking more panics.
    fn take(&self, from: &mut Supply<'c, 'a>) -> Self::Values;
}

/// What can be given where `T` is carried. As with an operand, a melior value or a Rust number can
/// stand for a [`Typed`] value, and is checked when the op is built.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given where `{T}` is expected",
    note = "both arms of a branch give the same kinds, a loop gives back those that it starts with, and a helper has those of its signature",
    note = "a pending result must pass through its wait, unless a pending one is expected"
)]
pub trait Fits<'c, 'a, T>: Carried<'c, 'a> {}

/// Makes a type one carried value, which arrives as `$values`.
macro_rules! single {
    ([$($generics:tt)*] $ty:ty => $values:ty, pending: $pending:literal, |$own:ident| $input:expr) => {
        #[diagnostic::do_not_recommend]
        impl<'c, 'a, $($generics)*> Carried<'c, 'a> for $ty {
            type Values = $values;

            fn give(&self, to: &mut Given<'c, 'a>) {
                let $own = *self;
                to.inputs.push(($input, $pending));
            }

            fn take(&self, from: &mut Supply<'c, 'a>) -> Self::Values {
                from.next()
            }
        }
    };
}

// One impl for all numbers, so that rustc sees a `Typed` value before it has chosen the type of a bare `0`.
single!([L: Literal] L => Typed<'c, 'a, L::Kind>, pending: false, |number| Input::Literal(number.bits(), L::SCALAR));
single!([] Value<'c, 'a> => Self, pending: false, |value| Input::Value(value));
single!([K] Typed<'c, 'a, K> => Self, pending: false, |typed| Input::Value(typed.value()));
single!([] Pending<'c, 'a> => Self, pending: true, |pending| Input::Value(pending.in_flight()));
single!([W] PendingOn<'c, 'a, W> => Self, pending: true, |pending| Input::Value(pending.in_flight()));

macro_rules! fits {
    ($([$($generic:ident),*] $given:ty => $carried:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'c, 'a, $($generic),*> Fits<'c, 'a, $carried> for $given {}
    )*};
}

fits! {
    [] Value<'c, 'a> => Value<'c, 'a>;
    [K] Value<'c, 'a> => Typed<'c, 'a, K>;
    [] Value<'c, 'a> => Pending<'c, 'a>;
    [W] Value<'c, 'a> => PendingOn<'c, 'a, W>;
    [K] Typed<'c, 'a, K> => Typed<'c, 'a, K>;
    [K] Typed<'c, 'a, K> => Value<'c, 'a>;
    [K] Typed<'c, 'a, K> => Pending<'c, 'a>;
    [K, W] Typed<'c, 'a, K> => PendingOn<'c, 'a, W>;
    [] Pending<'c, 'a> => Pending<'c, 'a>;
    [W] PendingOn<'c, 'a, W> => PendingOn<'c, 'a, W>;
    [W] PendingOn<'c, 'a, W> => Pending<'c, 'a>;
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        fits!([] $ty => Value<'c, 'a>;);

        #[diagnostic::do_not_recommend]
        impl<'c, 'a, K> Fits<'c, 'a, Typed<'c, 'a, K>> for $ty where $ty: Operand<'c, 'a, K> {}
    )*};
}

numbers!(bool, i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, f32, f64);
