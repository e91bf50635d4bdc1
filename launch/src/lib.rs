//! Launches PTX kernels with typed arguments, on a GPU or in the simulator. Nothing here links LLVM.
//!
//! A [`Kernel`] comes from `nvvm-ops`: straight from a module, or through a `build.rs` with a [`Shipment`].
//! [`Kernel::launch`] runs it on a [`Device`], which the features `gpu` and `sim` provide.
#![deny(unsafe_code)]
// With neither device, a launch can only be described and shipped.
#![cfg_attr(not(all(feature = "gpu", feature = "sim")), allow(dead_code, unused_variables, unreachable_code))]

// Each of these uses only those above it.
mod element;
mod memory;
mod parameter;

mod arguments;
mod declaration;
mod grid;
mod version;

mod call;

#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "sim")]
mod simulator;

mod device;

mod kernel;

mod shipment;

pub use arguments::Arguments;
pub use call::Outcome;
#[cfg(feature = "gpu")]
pub use cudarc;
pub use declaration::Declaration;
pub use device::Device;
pub use element::{Element, tiled};
#[cfg(feature = "gpu")]
pub use gpu::Gpu;
pub use grid::Grid;
pub use half::{bf16, f16};
pub use kernel::Kernel;
#[doc(inline)]
pub use nvvm_model::{
    Error, ErrorKind, Result, Target,
    launch::{Argument, Buffer, Launch, MapElement, TensorMap},
};
pub use parameter::{ByValue, In, InOut, Mapped, Out, Signature};
pub use shipment::Shipment;
#[cfg(feature = "sim")]
pub use simulator::Simulator;
