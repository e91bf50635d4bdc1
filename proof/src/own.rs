//! The tests of a user's own ops.

use crate::{Depth, Tools, verify};
use nvvm_model::{Error, ErrorKind, Result, op::OpInfo, support::comma_list};

const SAMPLED_VARIANTS: usize = 16;

/// Runs the generated tests of these ops, and a sample of their variants, through `mlir-opt`,
/// LLVM, `ptxas` and `FileCheck`. A missing tool is an error.
///
/// LLVM's tools are found through `MLIR_SYS_220_PREFIX` or `llvm-config`, and `ptxas` as for `assemble`.
/// It needs the `opdefs` feature.
pub fn verify_ops(ops: &[&'static OpInfo]) -> Result<()> {
    let report = verify(&Tools::find()?, ops, Depth::Sample { seed: 0, extra: SAMPLED_VARIANTS }, &|_, _, _| {});
    let mut faults: Vec<String> = report.faults.into_iter().map(|fault| fault.message).collect();
    if !report.unassembled.is_empty() {
        faults.push(format!("no ptxas at hand knows {}", comma_list(&report.unassembled)));
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Tool, faults.join("\n"))) }
}
