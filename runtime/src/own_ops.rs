//! Hands the proof our pipeline, to test a crate's own ops in.

use nvvm_model::{OpInfo, Result};
use nvvm_proof::Pipeline;

/// Runs the generated tests of these ops, and a sample of their variants, through `mlir-opt`,
/// LLVM, `ptxas` and `FileCheck`. A missing tool is an error.
///
/// LLVM's tools are found through `MLIR_SYS_220_PREFIX` or `llvm-config`, and `ptxas` as for `assemble`.
/// It needs the `opdefs` feature. With `mlir` too, the ops go through our pipeline as well as a stock one.
pub fn verify_ops(ops: &[&'static OpInfo]) -> Result<()> {
    nvvm_proof::verify_ops(ops, pipeline(ops))
}

#[cfg(feature = "mlir")]
fn pipeline(ops: &[&'static OpInfo]) -> Pipeline {
    use crate::{
        build::builder::context,
        compile::api::{compile_to_ptx, parse_module},
    };
    let registry = nvvm_model::Registry::new(ops);
    Pipeline::ours(move |target, body| {
        let context = context();
        Ok(compile_to_ptx(&parse_module(&context, body, "test.mlir")?, &registry, Some(target))?.concat())
    })
}

#[cfg(not(feature = "mlir"))]
fn pipeline(_: &[&'static OpInfo]) -> Pipeline {
    Pipeline::Stock
}
