//! Does a job on LLVM IR.

use crate::{
    arguments::Emit,
    job::{Job, Progress},
    output::Output,
    ptxas,
};
use nvvm_cli::input::file_error;
use nvvm_ops::{LlvmModule, Result, SourceLocation};
use std::borrow::Cow;

pub fn run(bytes: Cow<[u8]>, job: &Job, progress: &mut Progress) -> Result<Option<Output>> {
    let (arguments, registry) = (job.arguments, job.registry);
    let format = arguments.emit.unwrap_or(Emit::Llvm);
    if arguments.cse || format == Emit::Mlir {
        let flag = if arguments.cse { "--cse" } else { "--emit mlir" };
        let error = file_error(job.name, format!("`{flag}` needs MLIR, and this is LLVM IR"));
        return Err(error.with_help("`mlir-translate --import-llvm` turns it into MLIR"));
    }
    let mut module = LlvmModule::parse_with(&bytes, job.name, job.isolation)?;
    drop(bytes);
    let ptx = module.survey(registry, |survey| {
        progress.report.errors.extend(survey.check(arguments.target()));
        if arguments.lints() {
            progress.add_lint(survey.lint(), job);
        }
        let is_wanted = format == Emit::Ptx && arguments.has_output() && progress.report.errors.is_empty();
        is_wanted.then(|| survey.compile_with(&job.compile_options())).transpose()
    })?;
    let report = &mut progress.report;
    if let Some(ptx) = ptx {
        ptxas::ask(&ptx, registry, report, |line| place_of_assembly(&module.to_string(), job.name, line))?;
        return Ok(Some(Output::one(ptx, format)));
    }
    if !arguments.has_output() || !report.errors.is_empty() {
        return Ok(None);
    }
    if arguments.harden {
        module.harden(registry)?;
    }
    Ok(Some(Output::one(module.to_string(), format)))
}

/// The first assembly that holds the instruction on this line of PTX.
fn place_of_assembly(text: &str, file: &str, ptx: &str) -> Option<SourceLocation> {
    let name = ptx.split([' ', '\t', ';', '{']).find(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    let (row, line) = text.lines().enumerate().find(|(_, line)| line.contains(" asm ") && line.contains(name))?;
    Some(SourceLocation::new(file, row + 1, line.len() - line.trim_start().len() + 1))
}
