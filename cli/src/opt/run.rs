//! One run: every input in turn, and then the report.

use crate::{
    arguments::{Arguments, rules},
    baseline::{self, Baseline},
    format::{ENDINGS, Format},
    job::{Job, Progress},
    llvm, mlir,
    output::Output,
};
use nvvm_cli::{
    console::{self, Outcome},
    files::Results,
    findings::{FileReport, Form, Report, WideLines},
    input::{self, Input},
};
use nvvm_ops::{Isolation, Registry, Result, SourceLocation};

pub struct Run {
    pub arguments: Arguments,
    inputs: Vec<Input>,
    results: Results,
    /// The one to read, or why the one that is named can be neither read nor written.
    baseline: Result<Baseline>,
}

impl Run {
    pub fn new(arguments: Arguments) -> Self {
        let inputs = input::find(&arguments.paths, &ENDINGS, arguments.out_dir.as_deref());
        let read = inputs.iter().map(|input| &input.path).chain(&arguments.defs).chain(&arguments.baseline);
        let results = Results::beside(read);
        let baseline = match (&arguments.baseline, &arguments.write_baseline) {
            (Some(path), _) => Baseline::read(path),
            (_, Some(path)) => baseline::check_place(path, &results).map(|()| Baseline::default()),
            _ => Ok(Baseline::default()),
        };
        Self { arguments, inputs, results, baseline }
    }

    /// It prints nothing until MLIR and LLVM are done, so after a crash it can start again.
    pub fn all(&self, registry: &Registry, isolation: Isolation) -> Outcome {
        let (arguments, mut results) = (&self.arguments, self.results.clone());
        let saved = match &self.baseline {
            Ok(baseline) => baseline,
            Err(error) => {
                return self.finish(vec![FileReport { errors: vec![error.clone()], ..Default::default() }], 0, 0);
            }
        };
        let (mut reports, mut digests, mut unidentified, mut printed) = (Vec::new(), Vec::new(), 0, None);
        for input in &self.inputs {
            let mut progress = Progress::new(&input.name);
            let job = Job { arguments, name: &input.name, registry, isolation };
            let done = one(input, &job, &mut progress).and_then(|output| match (output, &arguments.out_dir) {
                (Some(output), Some(folder)) => output.save(input, folder, &mut results).map(|()| None),
                (output, _) => output.map(|output| output.into_text(input)).transpose(),
            });
            match done {
                Ok(text) => printed = text,
                Err(error) => progress.report.errors.push(error.at(Some(SourceLocation::new(&input.name, 1, 1)))),
            }
            unidentified += progress.unidentified.unwrap_or(0);
            digests.push(progress.digest);
            reports.push(progress.report);
        }
        let known = match &arguments.write_baseline {
            // It would lack the findings of the file that was not read, which the old one may hold.
            Some(path) if reports.iter().any(|report| !report.is_judged) => {
                let path = path.display();
                console::note(format_args!("note: {path} is not written, since an input could not be read"));
                0
            }
            Some(path) => {
                results.write(path, baseline::text(path, &reports, &digests)?, "--write-baseline")?;
                reports.iter_mut().map(|report| std::mem::take(&mut report.findings).len()).sum()
            }
            None => saved.remove_from(&mut reports, &digests),
        };
        let verdict = self.finish(reports, unidentified, known);
        printed.map_or(Ok(()), console::print).and(verdict)
    }

    /// `known` is how many findings the baseline took out.
    fn finish(&self, files: Vec<FileReport>, unidentified: usize, known: usize) -> Outcome {
        let remark = (unidentified > 0)
            .then(|| format!("{unidentified} of the assembly's instructions match no definition, and were not judged"));
        let totals = [("unidentified", unidentified), ("in_baseline", known)];
        let totals = totals.into_iter().map(|(name, count)| (name.into(), count.into())).collect();
        Report { tool: "nvvm-opt", rules: rules(), files, remark, totals }
            .finish(&self.arguments.policy, Form::of(self.arguments.json, self.arguments.sarif))
    }
}

fn one(input: &Input, job: &Job, progress: &mut Progress) -> Result<Option<Output>> {
    let (arguments, bytes) = (job.arguments, input.bytes()?);
    let format = arguments.input_format.unwrap_or_else(|| Format::of(&input.path, &bytes));
    let is_binary = format.is_binary(&bytes);
    // MLIR counts only lines that end in LF.
    let bytes = if is_binary { bytes } else { input.decoded(bytes)?.into_bytes().into() };
    // The places in a binary file are those of its printed text, which is ASCII.
    progress.report.wide_lines = arguments.sarif.then(|| WideLines::of(if is_binary { &[] } else { &bytes }));
    progress.digest = if arguments.has_baseline() { baseline::digest(&bytes) } else { String::new() };
    match format {
        // Each file has its own context, since two may give one name to different structs.
        Format::Mlir => mlir::run(&nvvm_ops::context(), bytes, job, progress),
        Format::Llvm => llvm::run(bytes, job, progress),
    }
}
