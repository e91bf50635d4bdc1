//! Builders, functions and modules: all that creates IR.

mod alignment;
pub mod builder;
mod call;
pub mod calls;
mod checked;
mod demand;
#[allow(missing_docs)]
pub mod dialects;
pub mod emit;
mod filling;
mod flow;
pub mod function;
pub mod kind;
pub mod lanes;
pub mod launch;
#[cfg(feature = "launch")]
mod launchable;
pub mod libdevice;
mod literal;
mod lowered;
pub mod module;
mod parameters;
mod place;
pub mod print;
mod registers;
pub mod scope;
pub mod size;
mod sources;
mod structure;
mod symbol;
pub mod ty;
pub mod typed;
pub mod value;
mod waits;

pub mod api {
    #[cfg(feature = "launch")]
    pub use super::launchable::LaunchableKernel;
    pub use super::{
        builder::{Builder, Cursor, context},
        call::Lower,
        calls::Function,
        flow::{
            carried::{Carried, Fits, Given, Supply},
            loops::For,
        },
        function::{FunctionBuilder, KernelBuilder},
        kind,
        lowered::{LowerPending, Lowered},
        module::{GpuModule, SharedMemory},
        parameters::Parameters,
        registers::RegisterOps,
        structure::StructureOps,
        ty,
        typed::{Helper, HelperBuilder, TypedKernel},
        value::{Literal, Operand, Pending, PendingOn, Typed},
        waits::{PassThrough, ReleasedBy, Start},
    };
    pub use melior::{Context, ir::Value};
    pub use nvvm_model::Build;
}

pub mod generated {
    pub use super::{builder::AtCursor, call::Call, kind::*};
    pub use melior::ir::{Operation, Type};
}
