//! Everything that needs melior.

mod builder;
mod call;
mod compile;
mod emit;
mod function;
mod isolate;
pub mod kind;
mod module;
mod passes;
mod raw;
mod read;
mod recipe;
mod repair;
mod upstream;
mod value;

pub mod api {
    pub use super::{
        builder::{Builder, Cursor, context},
        call::{Build, Lower},
        compile::{compile_to_ptx, parse_module},
        function::{Function, FunctionBuilder, KernelBuilder},
        kind,
        module::{GpuModule, SharedMemory},
        passes::{cse_pass, dce_pass, harden_pass},
        read::Reader,
        repair::{Finding, FindingKind, Lint, check, harden, lint},
        value::{Literal, Operand, Pending, Typed},
    };
    pub use melior;
}

pub use isolate::on_large_stack;

pub mod generated {
    pub use super::{builder::AtCursor, call::Call, kind::*};
    pub use melior::ir::{Operation, Type, Value};
}
