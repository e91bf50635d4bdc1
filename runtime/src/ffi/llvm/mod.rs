//! LLVM's C API: modules, their functions and calls, and the NVPTX back end.
//!
//! Every call here is sound for the same reason: a handle borrows the module that owns it, and
//! whatever can free an instruction or a function takes the module mutably.

mod assembly;
mod inspect;
mod machine;
mod module;
mod operand;
mod reading;
mod rewrite;
mod sys;
mod value;
mod volatile;

pub use assembly::Side;
pub use machine::Machine;
pub use module::{Context, Module};
pub use operand::{Opcode, Value};
pub use value::{Attribute, Function, Instruction};
