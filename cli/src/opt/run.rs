//! One run: every input in turn, and then the report.

use crate::{
    arguments::{Arguments, Emit, Format},
    baseline::Baseline,
    console::{self, Failure, Outcome},
    files,
    input::{Input, file_error},
    job::{FileReport, Job, Output},
    llvm, mlir, report, sarif,
};
use nvvm_ops::{Isolation, Registry, Result, Severity, SourceLocation};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub struct Run {
    pub arguments: Arguments,
    pub inputs: Vec<Input>,
    pub baseline: Result<Baseline>,
}

impl Run {
    /// It prints nothing until MLIR and LLVM are done, so after a crash it can start again.
    pub fn all(&self, registry: &Registry, isolation: Isolation) -> Outcome {
        let arguments = &self.arguments;
        let baseline = match &self.baseline {
            Ok(baseline) => baseline.clone(),
            Err(error) => {
                return self.finish(&[FileReport { errors: vec![error.clone()], ..FileReport::default() }], 0);
            }
        };
        let (mut reports, mut printed, mut written) = (Vec::new(), None, HashMap::new());
        for input in &self.inputs {
            let mut report = FileReport { name: input.name.clone(), ..FileReport::default() };
            let job = Job { arguments, name: &input.name, registry, isolation };
            let done = one(input, &job, &mut report).and_then(|output| match (output, &arguments.out_dir) {
                (Some(output), Some(folder)) => save(input, &output, folder, &mut written).map(|()| None),
                (output, _) => Ok(output),
            });
            match done {
                Ok(output) => printed = output,
                Err(error) => report.errors.push(error.at(Some(SourceLocation::new(&input.name, 1, 1)))),
            }
            if let Some(lint) = &mut report.lint {
                lint.findings.retain(|finding| !arguments.allow.contains(&finding.kind));
                let denied = lint.findings.iter_mut().filter(|finding| arguments.deny.contains(&finding.kind));
                denied.for_each(|finding| finding.severity = Severity::Error);
            }
            reports.push(report);
        }
        let baseline = match &arguments.write_baseline {
            // It would lack the findings of the file that was not read, which the old one may hold.
            Some(path) if reports.iter().any(|report| report.lint.is_none()) => {
                console::note(format_args!(
                    "note: {} is not written, since an input could not be read",
                    path.display()
                ));
                baseline
            }
            Some(path) => {
                let new = Baseline::of(&reports);
                new.write(path)?;
                new
            }
            None => baseline,
        };
        let known = baseline.remove_from(&mut reports);
        let verdict = self.finish(&reports, known);
        printed.map_or(Ok(()), |output| console::print(output.text)).and(verdict)
    }

    /// Shows the reports. Fails if there is an error, or a finding that is severe enough.
    fn finish(&self, reports: &[FileReport], known: usize) -> Outcome {
        if self.arguments.json {
            console::print(format_args!("{:#}\n", report::json(reports, known)))?;
        } else if self.arguments.sarif {
            console::print(format_args!("{:#}\n", sarif::log(reports)))?;
        } else {
            report::show(reports);
        }
        let least = self.arguments.fail_on.unwrap_or(Severity::Warning);
        let fails = |report: &FileReport| {
            !report.errors.is_empty() || report.findings().iter().any(|finding| finding.severity >= least)
        };
        if reports.iter().any(fails) { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn one(input: &Input, job: &Job, report: &mut FileReport) -> Result<Option<Output>> {
    let bytes = input.bytes()?;
    match job.arguments.input_format.unwrap_or_else(|| input.format(&bytes)) {
        // Each file has its own context, since two may give one name to different structs.
        Format::Mlir => mlir::run(&nvvm_ops::context(), bytes, job, report),
        Format::Llvm => llvm::run(bytes, job, report),
    }
}

/// `written` has the input that each earlier result came from.
fn save<'i>(input: &'i Input, output: &Output, folder: &Path, written: &mut HashMap<PathBuf, &'i str>) -> Result<()> {
    let ending = match output.format {
        Emit::Mlir => "mlir",
        Emit::Llvm => "ll",
        Emit::Ptx => "ptx",
    };
    let path = folder.join(&input.relative).with_extension(ending);
    if let Some(earlier) = written.insert(path.clone(), &input.name) {
        let error = file_error(&input.name, format!("{} is the result of {earlier} already", path.display()));
        return Err(error.with_help("rename one of them, or name the folder that holds both"));
    }
    match files::replace(&path, &output.text) {
        Err(Failure::Message(why)) => Err(file_error(&input.name, why)),
        _ => Ok(()),
    }
}
