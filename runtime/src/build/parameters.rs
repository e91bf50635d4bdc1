//! The parameters and results of a typed kernel or helper, as Rust types.

use super::{
    flow::{carried::Supply, groups::each_tuple},
    kind::{Awaited, Generic, GridConstant, Kind, Ptr},
    value::{PendingOn, Typed},
};
use nvvm_model::op::Ty;

/// One parameter or result.
#[derive(Clone, Copy)]
pub enum Declared {
    Ready(Ty),
    Pending(Ty),
    GridConstant { bytes: u32, align: u32 },
}

/// The kinds of a function's parameters or results: one kind, or any tuple or array of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of kinds",
    note = "name kinds such as `I32` and `Ptr<Global>`, alone or in tuples and arrays"
)]
pub trait Parameters {
    /// The values of these kinds, in the same shape.
    type Values<'c: 'a, 'a>;

    #[doc(hidden)]
    fn declare(all: &mut Vec<Declared>);

    #[doc(hidden)]
    fn take<'c: 'a, 'a>(from: &mut Supply<'c, 'a>) -> Self::Values<'c, 'a>;
}

pub fn declared<P: Parameters>() -> Vec<Declared> {
    let mut all = Vec::new();
    P::declare(&mut all);
    all
}

macro_rules! single {
    ($([$($generics:tt)*] $kind:ty => $value:ty, $declared:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Parameters for $kind {
            type Values<'c: 'a, 'a> = $value;

            fn declare(all: &mut Vec<Declared>) {
                all.push($declared);
            }

            fn take<'c: 'a, 'a>(from: &mut Supply<'c, 'a>) -> Self::Values<'c, 'a> {
                from.next()
            }
        }
    )*};
}

single! {
    [K: Kind] K => Typed<'c, 'a, K>, Declared::Ready(K::TYPE);
    [W, K: Kind] Awaited<W, K> => PendingOn<'c, 'a, W>, Declared::Pending(K::TYPE);
    [const BYTES: u32, const ALIGN: u32] GridConstant<BYTES, ALIGN> => Typed<'c, 'a, Ptr<Generic>>,
        Declared::GridConstant { bytes: BYTES, align: ALIGN };
}

impl<P: Parameters, const N: usize> Parameters for [P; N] {
    type Values<'c: 'a, 'a> = [P::Values<'c, 'a>; N];

    fn declare(all: &mut Vec<Declared>) {
        (0..N).for_each(|_| P::declare(all));
    }

    fn take<'c: 'a, 'a>(from: &mut Supply<'c, 'a>) -> Self::Values<'c, 'a> {
        std::array::from_fn(|_| P::take(from))
    }
}

macro_rules! parameter_tuple {
    ($(($member:ident $other:ident $index:tt))*) => {
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($member: Parameters),*> Parameters for ($($member,)*) {
            type Values<'c: 'a, 'a> = ($($member::Values<'c, 'a>,)*);

            fn declare(all: &mut Vec<Declared>) {
                $($member::declare(all);)*
            }

            fn take<'c: 'a, 'a>(from: &mut Supply<'c, 'a>) -> Self::Values<'c, 'a> {
                ($($member::take(from),)*)
            }
        }
    };
}

each_tuple!(parameter_tuple);
