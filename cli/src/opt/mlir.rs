//! Does a job on MLIR.

use crate::{
    arguments::Emit,
    input::{file_error, plain_text},
    job::{FileReport, Job, Output},
};
use nvvm_ops::{Error, MlirDump, Result, melior::Context};
use nvvm_runtime::internal::{Series, place_of_assembly};
use std::borrow::Cow;

pub fn run(context: &Context, bytes: Cow<[u8]>, job: &Job, report: &mut FileReport) -> Result<Option<Output>> {
    let (arguments, registry) = (job.arguments, job.registry);
    let bytes = if MlirDump::is_bytecode(&bytes) { bytes } else { plain_text(job.name, bytes)? };
    let mut dump = MlirDump::parse_with(context, &bytes, job.name, job.isolation)?;
    drop(bytes);

    // What MLIR refuses may be right in another compiler's dialects. That excuses it only where the rest is wanted.
    let is_excused = !arguments.compiles() && (arguments.lints() || arguments.harden || arguments.cse);
    let unjudged = |error: &Error| error.clone().with_help("it is kept as written, and is not judged");
    report.notes.extend(dump.unknown().iter().filter(|_| !arguments.compiles()).map(unjudged));
    if is_excused {
        report.notes.extend(dump.refused().iter().map(unjudged));
    } else {
        report.errors.extend_from_slice(dump.refused());
    }
    let mut passes = Series::new(dump.module_mut(), registry);
    report.errors.extend(passes.check(arguments.target()));
    report.lint = arguments.lints().then(|| passes.lint());
    if !arguments.has_output() || !report.errors.is_empty() {
        return Ok(None);
    }

    if arguments.harden {
        passes.harden()?;
    }
    if arguments.cse {
        passes.simplify();
    }
    drop(passes);
    let format = arguments.emit.unwrap_or(Emit::Mlir);
    let text = match format {
        Emit::Mlir => dump.into_text()?,
        Emit::Llvm => match &nvvm_ops::compile_to_llvm(dump.module(), registry, &job.compile_options())?[..] {
            [only] => only.clone(),
            pieces => {
                let error = file_error(
                    job.name,
                    format!("this becomes {} modules of LLVM IR, and a file holds one", pieces.len()),
                );
                return Err(error.with_help("choose one target with --target, and give each `gpu.module` its own file"));
            }
        },
        Emit::Ptx => {
            let module = dump.module();
            let pieces = nvvm_ops::compile_with(module, registry, &job.compile_options())?;
            let known = report.lint.as_ref().map(|lint| lint.unidentified);
            if known.unwrap_or_else(|| nvvm_ops::lint(module, registry).unidentified) > 0 {
                pieces.iter().try_for_each(|ptx| job.ask_ptxas(ptx, report, |line| place_of_assembly(module, line)))?;
            }
            pieces.join("\n")
        }
    };
    Ok(Some(Output { text, format }))
}
