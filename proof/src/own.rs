//! The tests of a user's own ops.

use crate::{Depth, Pipeline, Tools, verify};
use nvvm_model::{Error, ErrorKind, Result, op::OpInfo, support::comma_list};

const SAMPLED_VARIANTS: usize = 16;

/// Runs the generated tests of these ops, and a sample of their variants, through `pipeline`.
pub fn verify_ops(ops: &[&'static OpInfo], pipeline: Pipeline) -> Result<()> {
    let report = verify(&Tools::find()?.through(pipeline), ops, Depth::Sample { seed: 0, extra: SAMPLED_VARIANTS });
    let mut faults: Vec<String> = report.faults.iter().map(|fault| fault.message.clone()).collect();
    if !report.unassembled().is_empty() {
        faults.push(format!("no ptxas at hand knows {}", comma_list(report.unassembled())));
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Tool, faults.join("\n"))) }
}
