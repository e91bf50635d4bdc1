//! Does a job on LLVM IR.

use crate::{
    arguments::Emit,
    input::{file_error, plain_text},
    job::{FileReport, Job, Output},
};
use nvvm_ops::{LlvmModule, Result, SourceLocation};
use std::borrow::Cow;

pub fn run(bytes: Cow<[u8]>, job: &Job, report: &mut FileReport) -> Result<Option<Output>> {
    let (arguments, registry) = (job.arguments, job.registry);
    let format = arguments.emit.unwrap_or(Emit::Llvm);
    if arguments.cse || format == Emit::Mlir {
        let flag = if arguments.cse { "--cse" } else { "--emit mlir" };
        let error = file_error(job.name, format!("`{flag}` needs MLIR, and this is LLVM IR"));
        return Err(error.with_help("`mlir-translate --import-llvm` turns it into MLIR"));
    }
    let bytes = if LlvmModule::is_bitcode(&bytes) { bytes } else { plain_text(job.name, bytes)? };
    let mut module = LlvmModule::parse_with(&bytes, job.name, job.isolation)?;
    drop(bytes);
    report.errors.extend(module.check(registry, arguments.target()));
    report.lint = arguments.lints().then(|| module.lint(registry)).transpose()?;
    if !arguments.has_output() || !report.errors.is_empty() {
        return Ok(None);
    }

    if format == Emit::Llvm {
        if arguments.harden {
            module.harden(registry)?;
        }
        return Ok(Some(Output { text: module.to_string(), format }));
    }
    let ptx = module.compile_with(registry, &job.compile_options())?;
    let known = report.lint.as_ref().map(|lint| lint.unidentified);
    if known.map_or_else(|| module.lint(registry).map(|lint| lint.unidentified), Ok)? > 0 {
        job.ask_ptxas(&ptx, report, |line| place_of_assembly(&module.to_string(), job.name, line))?;
    }
    Ok(Some(Output { text: ptx, format }))
}

/// The first assembly that holds the instruction on this line of PTX.
fn place_of_assembly(text: &str, file: &str, ptx: &str) -> Option<SourceLocation> {
    let name = ptx.split([' ', '\t', ';', '{']).find(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let (row, line) = text.lines().enumerate().find(|(_, line)| line.contains(" asm ") && line.contains(name))?;
    Some(SourceLocation::new(file, row + 1, line.len() - line.trim_start().len() + 1))
}
