//! The kinds of values: what the type system knows of an operand or a result.

use nvvm_model::op::{Scalar, Space, Ty};
use std::marker::PhantomData;

/// A kind that is exactly one MLIR type.
pub trait Kind {
    #[doc(hidden)]
    const TYPE: Ty;
}

/// An address space.
pub trait AddressSpace {
    #[doc(hidden)]
    const SPACE: Space;
}

/// An operand of this kind takes a value of kind `K`.
#[diagnostic::on_unimplemented(
    message = "this operand takes `{Self}`, not `{K}`",
    label = "this is a `{K}`",
    note = "the builder's documentation lists each operand's type; `Cursor::cast_space` changes an address space"
)]
pub trait Accepts<K> {}

/// An operand of this kind takes a Rust integer, which becomes a constant.
#[diagnostic::on_unimplemented(message = "this operand takes `{Self}`, not an integer", label = "this is an integer")]
pub trait AcceptsInteger {}

#[diagnostic::do_not_recommend]
impl<K: Kind> Accepts<K> for K {}

/// A pointer into an address space.
#[derive(Debug)]
pub struct Ptr<S>(PhantomData<S>);

impl<S: AddressSpace> Kind for Ptr<S> {
    const TYPE: Ty = Ty::ptr(S::SPACE);
}

/// An operand whose type depends on the op's other fields, and is checked by `build()`.
#[derive(Debug)]
pub enum Any {}

/// Like [`Any`], and it also takes a [pending](crate::PendingOn) result.
#[derive(Debug)]
pub enum InFlight {}

#[diagnostic::do_not_recommend]
impl<K: Kind> Accepts<K> for Any {}
#[diagnostic::do_not_recommend]
impl<K: Kind> Accepts<K> for InFlight {}
#[diagnostic::do_not_recommend]
impl AcceptsInteger for Any {}

macro_rules! kinds {
    ($($name:ident $doc:literal $scalar:expr $(=> $also:ident)?,)*) => {$(
        #[doc = $doc]
        #[derive(Debug)]
        pub enum $name {}

        impl Kind for $name {
            const TYPE: Ty = Ty::Scalar($scalar);
        }

        $(#[diagnostic::do_not_recommend] impl $also for $name {})?
    )*};
}

kinds! {
    I1 "A predicate." Scalar::Int(1),
    I8 "An 8-bit integer." Scalar::Int(8) => AcceptsInteger,
    I16 "A 16-bit integer." Scalar::Int(16) => AcceptsInteger,
    I32 "A 32-bit integer." Scalar::Int(32) => AcceptsInteger,
    I64 "A 64-bit integer." Scalar::Int(64) => AcceptsInteger,
    I128 "A 128-bit integer." Scalar::Int(128) => AcceptsInteger,
    F16 "A half-precision float." Scalar::F16,
    Bf16 "A bfloat16." Scalar::Bf16,
    F32 "A single-precision float." Scalar::F32,
    F64 "A double-precision float." Scalar::F64,
}

macro_rules! spaces {
    ($($name:ident $doc:literal,)*) => {$(
        #[doc = $doc]
        #[derive(Debug)]
        pub enum $name {}

        impl AddressSpace for $name {
            const SPACE: Space = Space::$name;
        }
    )*};
}

spaces! {
    Generic "Any memory, told apart by address.",
    Global "Global memory.",
    Shared "The block's shared memory.",
    Cluster "The shared memory of any block in the cluster.",
    Constant "Constant memory.",
    Local "The thread's local memory.",
    Tensor "Tensor memory.",
}

/// A vector of `N` lanes of kind `K`.
#[derive(Debug)]
pub struct Vector<const N: u16, K>(PhantomData<K>);

impl<const N: u16, K: Kind> Kind for Vector<N, K> {
    const TYPE: Ty = match K::TYPE {
        Ty::Scalar(scalar) => Ty::Vector(N, scalar),
        _ => Ty::Other,
    };
}

macro_rules! sets {
    ($($name:ident $doc:literal: $($kind:ident)*;)*) => {$(
        #[doc = $doc]
        #[derive(Debug)]
        pub enum $name {}

        $(
            #[diagnostic::do_not_recommend]
            impl Accepts<$kind> for $name {}
            #[diagnostic::do_not_recommend]
            impl<const N: u16> Accepts<Vector<N, $kind>> for $name {}
        )*
    )*};
}

sets! {
    AnyInteger "An operand that takes an integer of 8 to 64 bits, or a vector of them.": I8 I16 I32 I64;
    AnyFloat "An operand that takes a float, or a vector of them.": F16 Bf16 F32 F64;
    AnyNumber "An operand that takes all that [`AnyInteger`] and [`AnyFloat`] do.": I8 I16 I32 I64 F16 Bf16 F32 F64;
    AnyVector "An operand that takes a vector.":;
    AnyStruct "An operand that takes a struct whose members are of one type.":;
    AnyPointer "An operand that takes a pointer into any space.":;
}

#[diagnostic::do_not_recommend]
impl AcceptsInteger for AnyInteger {}
#[diagnostic::do_not_recommend]
impl AcceptsInteger for AnyNumber {}
#[diagnostic::do_not_recommend]
impl<const N: u16, K> Accepts<Vector<N, K>> for AnyVector {}
#[diagnostic::do_not_recommend]
impl<S> Accepts<Ptr<S>> for AnyPointer {}

/// A struct of `N` members of kind `K`, such as an accumulator.
#[derive(Debug)]
pub struct Struct<const N: u16, K>(PhantomData<K>);

impl<const N: u16, K: Kind> Kind for Struct<N, K> {
    const TYPE: Ty = match K::TYPE {
        Ty::Scalar(scalar) => Ty::Struct(N, None, scalar),
        Ty::Vector(lanes, scalar) => Ty::Struct(N, Some(lanes), scalar),
        _ => Ty::Other,
    };
}

#[diagnostic::do_not_recommend]
impl<const N: u16, K> Accepts<Struct<N, K>> for AnyStruct {}

/// A kernel's parameter of so many bytes, which the launch passes by value. The kernel reads it in
/// place, through a generic pointer.
#[derive(Debug)]
pub enum GridConstant<const BYTES: u32, const ALIGN: u32> {}

/// A kernel's parameter that is a tensor map.
pub type TensorMap = GridConstant<128, 64>;

/// A helper's parameter or result of kind `K` that is still [pending on](crate::PendingOn) the wait `W`.
#[derive(Debug)]
pub struct Awaited<W, K>(PhantomData<(W, K)>);
