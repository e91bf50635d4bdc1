//! LLVM IR from other compilers: reading, judging, hardening and compiling it.

mod compiling;
pub mod hazards;
mod intrinsics;
mod reading;

use crate::support::target;
use nvvm_ops::{CompileOptions, Error, LlvmModule, Result};

fn parse(text: &str) -> LlvmModule {
    LlvmModule::parse(text.as_bytes(), "k.ll").unwrap()
}

/// A kernel whose body starts on line 2.
fn kernel(body: &str) -> String {
    format!("define ptx_kernel void @k(ptr addrspace(1) %out, i32 %n) {{\n{body}\n  ret void\n}}\n")
}

fn compile(text: &str, gpu: &str) -> Result<String> {
    parse(text).compile_with(&nvvm_ops::registry(), &CompileOptions::new().target(target(gpu)))
}

fn line(error: &Error) -> usize {
    error.location().unwrap().line
}
