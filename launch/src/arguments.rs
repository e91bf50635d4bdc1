//! Which Rust values each parameter takes.

use crate::{
    element::{Element, each_element},
    memory::Memory,
    parameter::{ByValue, In, InOut, Mapped, Out, each_tuple},
};
use half::{bf16, f16};
use nvvm_model::launch::{Argument, MapElement, TensorMap};
use zerocopy::IntoBytes;

/// One argument.
pub enum Given<'a> {
    /// With its value, if it is an integer.
    Value(Argument, i128),
    Buffer(GivenBuffer<'a>),
}

pub struct GivenBuffer<'a> {
    pub memory: Memory<'a>,
    pub element: MapElement,
    pub length: usize,
    /// Whether the kernel may read what it contains at the start.
    pub is_input: bool,
    pub map: Option<&'a TensorMap>,
}

/// The arguments for the parameters `P`, in the same tuples and arrays.
#[diagnostic::on_unimplemented(
    message = "the kernel takes `{P}`, and is given `{Self}`",
    label = "these arguments do not match the kernel's parameters",
    note = "`In<T>` takes `&[T]`; `Out<T>` and `InOut<T>` take `&mut [T]`; `Mapped` takes `(buffer, &map)`"
)]
pub trait Arguments<'a, P> {
    #[doc(hidden)]
    fn give(self, all: &mut Vec<Given<'a>>);
}

macro_rules! numbers {
    (@value Integer $value:ident) => { $value.into() };
    (@value Float $value:ident) => { 0 };
    ($($ty:ident $in_map:ident $carrier:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Arguments<'_, $ty> for $ty {
            fn give(self, all: &mut Vec<Given>) {
                all.push(Given::Value(Argument::$carrier(self.to_le_bytes().into()), numbers!(@value $carrier self)));
            }
        }
    )*};
}
each_element!(numbers);

#[diagnostic::do_not_recommend]
impl<const BYTES: usize, const ALIGN: u32> Arguments<'_, ByValue<BYTES, ALIGN>> for [u8; BYTES] {
    fn give(self, all: &mut Vec<Given>) {
        all.push(Given::Value(Argument::Bytes(self.into()), 0));
    }
}

fn buffer<T: Element>(memory: Memory<'_>, is_input: bool) -> Given<'_> {
    let length = memory.bytes() / size_of::<T>();
    Given::Buffer(GivenBuffer { memory, element: T::IN_MAP, length, is_input, map: None })
}

/// `$read` and `$written` make the `Memory` from a shared and from a mutable reference.
macro_rules! buffers {
    ([$($generics:tt)*] $ty:ty, $read:expr, $written:expr) => {
        buffers!(@one [$($generics)*] In, &'a $ty, $read, true);
        buffers!(@one [$($generics)*] Out, &'a mut $ty, $written, false);
        buffers!(@one [$($generics)*] InOut, &'a mut $ty, $written, true);
    };
    (@one [$($generics:tt)*] $parameter:ident, $reference:ty, $memory:expr, $is_input:literal) => {
        #[diagnostic::do_not_recommend]
        impl<'a, T: Element, $($generics)*> Arguments<'a, $parameter<T>> for $reference {
            fn give(self, all: &mut Vec<Given<'a>>) {
                all.push(buffer::<T>($memory(self), $is_input));
            }
        }
    };
}

fn read<T: Element>(slice: &[T]) -> Memory<'_> {
    Memory::Read(slice.as_bytes())
}

fn written<T: Element>(slice: &mut [T]) -> Memory<'_> {
    Memory::Written(slice.as_mut_bytes())
}

buffers!([][T], read, written);
buffers!([] Vec<T>, read, written);
buffers!([const N: usize] [T; N], read, written);

#[cfg(feature = "gpu")]
mod on_gpu {
    use super::*;
    use crate::memory::{Lent, OnGpu};
    use cudarc::driver::{CudaSlice, CudaView, CudaViewMut};

    fn lent<'a, T: 'a, R: 'a>(reference: R) -> Memory<'a>
    where
        Lent<R, T>: OnGpu,
    {
        Memory::OnGpu(Box::new(Lent(reference, std::marker::PhantomData)))
    }

    buffers!([] CudaSlice<T>, lent::<T, _>, lent::<T, _>);
    buffers!([] CudaViewMut<'_, T>, lent::<T, _>, lent::<T, _>);
    buffers!(@one [] In, &'a CudaView<'_, T>, lent::<T, _>, true);
}

#[diagnostic::do_not_recommend]
impl<'a, B, A: Arguments<'a, B>> Arguments<'a, Mapped<B>> for (A, &'a TensorMap) {
    fn give(self, all: &mut Vec<Given<'a>>) {
        self.0.give(all);
        if let Some(Given::Buffer(buffer)) = all.last_mut() {
            buffer.map = Some(self.1);
        }
    }
}

impl<'a, P, A: Arguments<'a, P>, const N: usize> Arguments<'a, [P; N]> for [A; N] {
    fn give(self, all: &mut Vec<Given<'a>>) {
        self.into_iter().for_each(|argument| argument.give(all));
    }
}

macro_rules! tuple {
    ($($parameter:ident $argument:ident)*) => {
        #[allow(non_snake_case, unused_variables)]
        impl<'a, $($parameter, $argument: Arguments<'a, $parameter>),*> Arguments<'a, ($($parameter,)*)> for ($($argument,)*) {
            fn give(self, all: &mut Vec<Given<'a>>) {
                let ($($argument,)*) = self;
                $($argument.give(all);)*
            }
        }
    };
}
each_tuple!(tuple);
