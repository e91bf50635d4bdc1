//! Builders, functions and modules: all that creates IR.

mod alignment;
pub mod builder;
mod call;
mod checked;
pub mod dialects;
pub mod emit;
pub mod function;
pub mod kind;
pub mod launch;
pub mod libdevice;
mod literal;
mod lowered;
pub mod module;
mod registers;
mod size;
pub mod ty;
pub mod value;

pub mod api {
    pub use super::{
        builder::{Builder, Cursor, context},
        call::Lower,
        function::{Function, FunctionBuilder, KernelBuilder},
        kind,
        lowered::{LowerPending, Lowered},
        module::{GpuModule, SharedMemory},
        ty,
        value::{Literal, Operand, Pending, Typed},
    };
    pub use nvvm_model::Build;
}

pub mod generated {
    pub use super::{builder::AtCursor, call::Call, kind::*};
    pub use melior::ir::{Operation, Type, Value};
}
