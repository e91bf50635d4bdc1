//! A kernel's parameters, as Rust types.

use crate::element::{Element, each_element};
use half::{bf16, f16};
use std::marker::PhantomData;

/// A buffer that the kernel only reads. The launch takes `&[T]`, and the kernel gets a global pointer.
pub struct In<T>(PhantomData<T>);

/// A buffer that the kernel writes. The launch takes `&mut [T]`. To read an element before writing it is a mistake.
pub struct Out<T>(PhantomData<T>);

/// A buffer that the kernel reads and writes. The launch takes `&mut [T]`.
pub struct InOut<T>(PhantomData<T>);

/// The buffer `B`, behind a tensor map. The launch takes a pair: what `B` takes, and a `&TensorMap`.
pub struct Mapped<B>(PhantomData<B>);

/// Bytes that the launch passes by value, as `[u8; BYTES]`. The kernel reads them through a generic pointer.
pub struct ByValue<const BYTES: usize, const ALIGN: u32>;

/// What a parameter can be in the length of a buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Buffer,
    Integer,
    Other,
}

/// The parameters of a kernel that can be launched: a number, [`In`], [`Out`], [`InOut`], [`Mapped`] or [`ByValue`],
/// or any tuple or array of those.
#[diagnostic::on_unimplemented(
    message = "a launch cannot pass `{Self}`",
    note = "declare parameters as Rust types: `i32` for `I32`, `In<f32>` or `Out<f32>` for `Ptr<Global>`, \
            and `Mapped<In<f16>>` for `TensorMap`"
)]
pub trait Signature {
    #[doc(hidden)]
    fn roles(all: &mut Vec<Role>);

    /// The type, as Rust code.
    #[doc(hidden)]
    fn code() -> String;
}

macro_rules! single {
    ($([$($generics:tt)*] $ty:ty => $role:expr, $code:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Signature for $ty {
            fn roles(all: &mut Vec<Role>) {
                all.push($role);
            }

            fn code() -> String {
                $code
            }
        }
    )*};
}

macro_rules! numbers {
    (@role Integer) => { Role::Integer };
    (@role Float) => { Role::Other };
    ($($ty:ident $in_map:ident $carrier:ident),*) => {
        single! { $([] $ty => numbers!(@role $carrier), <$ty>::NAME.into();)* }
    };
}
each_element!(numbers);

macro_rules! buffers {
    ($($buffer:ident)*) => {
        single! {$(
            [T: Element] $buffer<T> => Role::Buffer, format!("{}<{}>", stringify!($buffer), T::NAME);
            [T: Element] Mapped<$buffer<T>> => Role::Buffer, format!("Mapped<{}>", <$buffer<T>>::code());
        )*}
    };
}
buffers!(In Out InOut);

single! {
    [const BYTES: usize, const ALIGN: u32] ByValue<BYTES, ALIGN> => Role::Other, format!("ByValue<{BYTES}, {ALIGN}>");
}

impl<P: Signature, const N: usize> Signature for [P; N] {
    fn roles(all: &mut Vec<Role>) {
        (0..N).for_each(|_| P::roles(all));
    }

    fn code() -> String {
        format!("[{}; {N}]", P::code())
    }
}

/// Calls a macro for each length of tuple up to 12, with two names for each member.
macro_rules! each_tuple {
    ($apply:ident) => {
        each_tuple!($apply: P1 A1 P2 A2 P3 A3 P4 A4 P5 A5 P6 A6 P7 A7 P8 A8 P9 A9 P10 A10 P11 A11 P12 A12);
    };
    ($apply:ident:) => { $apply!(); };
    ($apply:ident: $first:ident $second:ident $($rest:ident)*) => {
        $apply!($first $second $($rest)*);
        each_tuple!($apply: $($rest)*);
    };
}
pub(crate) use each_tuple;

macro_rules! tuple {
    ($($member:ident $_other:ident)*) => {
        #[allow(unused_variables)]
        impl<$($member: Signature),*> Signature for ($($member,)*) {
            fn roles(all: &mut Vec<Role>) {
                $($member::roles(all);)*
            }

            fn code() -> String {
                let members: &[String] = &[$($member::code()),*];
                format!("({}{})", members.join(", "), if members.len() == 1 { "," } else { "" })
            }
        }
    };
}
each_tuple!(tuple);
