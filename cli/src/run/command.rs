//! One run of the command: read, simulate, save and report.

use crate::{
    arguments::{Arguments, rules},
    launch_file::LaunchFile,
    trace,
};
use nvvm_cli::{
    console::{self, Outcome},
    definitions,
    files::Results,
    findings::{FileReport, Finding, Form, Related, Report, Severity, WideLines},
    input::{Input, file_error},
};
use nvvm_model::{Registry, Result};
use nvvm_sim::{Kernel, Options, Progress};
use std::{
    path::Path,
    process::ExitCode,
    sync::Mutex,
    time::{Duration, Instant},
};

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

pub fn main(built_in: Registry) -> ExitCode {
    let arguments = Arguments::read();
    console::exit_code(match (&arguments.ptx, &arguments.launch, arguments.completions) {
        (Some(ptx), Some(launch), _) => run(&arguments, ptx, launch, built_in),
        (.., shell) => {
            let mut script = Vec::new();
            shell.into_iter().for_each(|shell| {
                clap_complete::generate(shell, &mut Arguments::with_kinds(), "nvvm-run", &mut script)
            });
            console::print(String::from_utf8_lossy(&script))
        }
    })
}

fn run(arguments: &Arguments, ptx: &Path, launch: &Path, built_in: Registry) -> Outcome {
    let (registry, input) = (definitions::registry(built_in, &arguments.defs)?, Input::named(ptx));
    let (mut file, mut printed) = (FileReport { name: input.name.clone(), ..FileReport::default() }, String::new());
    if let Err(error) = simulate(arguments, &input, launch, &registry, &mut file, &mut printed) {
        file.errors.push(error);
    }
    let form = Form::of(arguments.json, arguments.sarif);
    match form {
        Form::Text => console::print(&printed)?,
        Form::Sarif if !printed.is_empty() => console::note(printed.trim_end()),
        _ => {}
    }
    let totals = [("printed".into(), printed.into())].into_iter().collect();
    Report { tool: "nvvm-run", rules: rules(), files: vec![file], remark: None, totals }.finish(&arguments.policy, form)
}

fn simulate(
    arguments: &Arguments,
    input: &Input,
    launch: &Path,
    registry: &Registry,
    file: &mut FileReport,
    printed: &mut String,
) -> Result<()> {
    let (text, mut given) = (input.text()?, LaunchFile::read(launch)?);
    file.wide_lines = arguments.sarif.then(|| WideLines::of(text.as_bytes()));
    let kernel = Kernel::decode(&text, &given.kernel, &input.name, registry)?;
    let mut results = Results::beside(given.inputs.iter().chain([&input.path]).chain(&arguments.defs));
    let saved = |name: &str| arguments.out_dir.as_ref().map(|folder| folder.join(format!("{name}.npy")));
    let unsaved = |why: String| file_error(&given.name, why).with_help("choose another place for it");
    given
        .launch
        .buffers
        .iter()
        .filter_map(|buffer| saved(&buffer.name))
        .chain(arguments.trace.clone())
        .try_for_each(|path| results.check(&path))
        .map_err(unsaved)?;

    if let Some(path) = arguments.trace.as_deref().filter(|path| !trace::may_replace(path)) {
        return Err(unsaved(format!("cannot write {}: it is not a trace", path.display())));
    }

    let mut options = Options::default();
    options.checks = !arguments.no_checks;
    options.max_steps = arguments.max_steps;
    options.progress = Some(show_progress);
    for schedule in 0..arguments.schedules {
        options.seed = arguments.seed.wrapping_add(schedule.into());
        options.trace = schedule == 0 && arguments.trace.is_some();
        let mut copy = (schedule + 1 < arguments.schedules).then(|| given.launch.clone());
        let launch = copy.as_mut().unwrap_or(&mut given.launch);
        let report = kernel
            .run(launch, &options)
            .map_err(|error| error.at(Some(nvvm_model::SourceLocation::new(&given.name, 1, 1))))?;
        file.is_judged = true;
        for finding in report.findings.iter().map(|finding| shown(finding, &input.name)) {
            let key = |finding: &Finding| {
                let mut lines = Vec::from_iter(finding.related.iter().map(|related| related.line));
                lines.sort_unstable();
                (finding.kind, finding.severity, lines)
            };
            if !file.findings.iter().any(|known| key(known) == key(&finding)) {
                file.findings.push(finding);
            }
        }
        // `--allow` hides a finding, but must not make a run that stopped look finished.
        if let Some(last) =
            report.findings.last().filter(|last| !report.is_complete && arguments.policy.allows(last.kind.name()))
        {
            return Err(file_error(&input.name, format!("the kernel did not finish: {}", last.message)));
        }
        if schedule == 0 {
            if let Some(path) = &arguments.trace {
                results.write(path, trace::text(&report, launch.block), "--trace").map_err(unsaved)?;
            }
            *printed = report.printed;
            for (buffer, header) in launch.buffers.iter().zip(&given.headers) {
                saved(&buffer.name)
                    .map_or(Ok(()), |path| results.write(&path, header.file(&buffer.bytes), &buffer.name))
                    .map_err(unsaved)?;
            }
        }
    }
    Ok(())
}

fn shown(finding: &nvvm_sim::Finding, file: &str) -> Finding {
    let related = finding.places.iter().map(|place| Related {
        label: place.describe(),
        line: place.line,
        column: place.column,
        source: place.source.clone(),
    });
    let related = Vec::from_iter(related);
    let first = related.first().cloned().unwrap_or_default();
    Finding {
        kind: finding.kind.name(),
        severity: if finding.severity == nvvm_sim::Severity::Error { Severity::Error } else { Severity::Warning },
        message: finding.message.clone(),
        note: Some(format!("`--seed {}` shows it again", finding.seed)),
        help: finding.help.clone(),
        file: file.into(),
        line: first.line,
        column: first.column,
        source: first.source,
        function: None,
        related,
    }
}

fn show_progress(progress: Progress) {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    if let Ok(mut last) = LAST.lock()
        && last.get_or_insert_with(Instant::now).elapsed() >= BETWEEN_REPORTS
    {
        *last = Some(Instant::now());
        let Progress { finished, blocks, steps, .. } = progress;
        console::note(format_args!(
            "running: {finished} of {blocks} blocks done, {} million instructions",
            steps / 1_000_000
        ));
    }
}
