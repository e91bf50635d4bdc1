//! Does a job on LLVM IR.

use crate::{
    input::file_error,
    job::{FileReport, Job, Output},
};
use nvvm_ops::Result;
use std::borrow::Cow;

pub fn run(_: Cow<[u8]>, job: &Job, _: &mut FileReport) -> Result<Option<Output>> {
    Err(file_error(job.name, "LLVM IR cannot be read").with_help("`mlir-translate --import-llvm` turns it into MLIR"))
}
