//! LLVM's C API: modules, their functions and calls, and the NVPTX back end.
//!
//! Every call here is sound for the same reason: a handle borrows the module that owns it, and
//! whatever can free an instruction or a function takes the module mutably.

mod access;
mod assembly;
mod build;
mod calls;
mod constant;
mod edit;
mod global;
mod inspect;
mod layout;
mod machine;
mod module;
mod op;
mod operand;
mod reading;
mod rewrite;
mod signature;
mod sys;
mod types;
mod value;

pub use access::{Ordering, Scope};
pub use assembly::Side;
pub use build::{Builder, Test};
pub use global::Variable;
pub use layout::Layout;
pub use machine::Machine;
pub use module::{Context, Module};
pub use op::Op;
pub use operand::{Opcode, Value};
pub use types::{Shape, Type};
pub use value::{Attribute, Function, Instruction};
