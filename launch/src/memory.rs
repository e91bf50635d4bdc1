//! Where the contents of a buffer are.

#[cfg(feature = "gpu")]
use cudarc::driver::{CudaStream, DevicePtr, DevicePtrMut, DeviceSlice, SyncOnDrop};
#[cfg(feature = "gpu")]
use std::marker::PhantomData;

pub enum Memory<'a> {
    Read(&'a [u8]),
    Written(&'a mut [u8]),
    #[cfg(feature = "gpu")]
    OnGpu(Box<dyn OnGpu + 'a>),
}

impl Memory<'_> {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Read(bytes) => bytes.len(),
            Self::Written(bytes) => bytes.len(),
            #[cfg(feature = "gpu")]
            Self::OnGpu(memory) => memory.bytes(),
        }
    }

    /// Its contents, unless they are on a GPU.
    pub fn on_host(&self) -> Option<&[u8]> {
        match self {
            Self::Read(bytes) => Some(bytes),
            Self::Written(bytes) => Some(bytes),
            #[cfg(feature = "gpu")]
            Self::OnGpu(_) => None,
        }
    }
}

/// A slice of cudarc's, whatever its elements.
#[cfg(feature = "gpu")]
pub trait OnGpu {
    fn bytes(&self) -> usize;

    /// The number of its GPU.
    fn ordinal(&self) -> usize;

    /// The guard orders other streams' work on the slice after what `stream` has been given by the time it is dropped.
    fn address<'s>(&'s mut self, stream: &'s CudaStream) -> (u64, SyncOnDrop<'s>);
}

/// A reference to a slice of `T` on a GPU.
#[cfg(feature = "gpu")]
pub struct Lent<R, T>(pub R, pub PhantomData<T>);

#[cfg(feature = "gpu")]
macro_rules! on_gpu {
    ($($reference:ty: $bound:ident $method:ident),*) => {$(
        impl<T, S: $bound<T>> OnGpu for Lent<$reference, T> {
            fn bytes(&self) -> usize {
                DeviceSlice::num_bytes(&*self.0)
            }

            fn ordinal(&self) -> usize {
                self.0.stream().context().ordinal()
            }

            fn address<'s>(&'s mut self, stream: &'s CudaStream) -> (u64, SyncOnDrop<'s>) {
                self.0.$method(stream)
            }
        }
    )*};
}
#[cfg(feature = "gpu")]
on_gpu!(&S: DevicePtr device_ptr, &mut S: DevicePtrMut device_ptr_mut);
