//! Does a job on MLIR.

use crate::{
    arguments::Emit,
    job::{Job, Progress},
    output::Output,
    ptxas,
};
use nvvm_ops::{Error, MlirDump, Result, melior::Context};
use nvvm_runtime::internal::{Series, labels, place_of_assembly};
use std::borrow::Cow;

pub fn run(context: &Context, bytes: Cow<[u8]>, job: &Job, progress: &mut Progress) -> Result<Option<Output>> {
    let (arguments, registry) = (job.arguments, job.registry);
    let report = &mut progress.report;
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
    if arguments.lints() {
        progress.add_lint(passes.lint(arguments.target()), job);
    }
    let report = &mut progress.report;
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
    let texts = match format {
        Emit::Mlir => return Ok(Some(Output::one(dump.into_text()?, format))),
        Emit::Llvm => nvvm_ops::compile_to_llvm(dump.module(), registry, &job.compile_options())?,
        Emit::Ptx => {
            let module = dump.module();
            let pieces = nvvm_ops::compile_with(module, registry, &job.compile_options())?;
            pieces
                .iter()
                .try_for_each(|ptx| ptxas::ask(ptx, registry, report, |line| place_of_assembly(module, line)))?;
            pieces
        }
    };
    let labels = if texts.len() > 1 { labels(dump.module(), registry, arguments.target()) } else { Vec::new() };
    Ok(Some(Output { format, texts, labels }))
}
