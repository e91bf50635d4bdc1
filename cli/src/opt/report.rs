//! Shows errors and findings, as text or as JSON.

use crate::{console, job::FileReport};
use nvvm_ops::{Error, Finding, Severity, SourceLocation};
use serde_json::{Value, json};

fn located(mut object: Value, place: Option<&SourceLocation>) -> Value {
    object["file"] = place.map(|place| place.file.as_str()).into();
    object["line"] = place.map(|place| place.line).into();
    object["column"] = place.map(|place| place.column).into();
    object
}

fn unidentified(reports: &[FileReport]) -> usize {
    reports.iter().flat_map(|report| &report.lint).map(|lint| lint.unidentified).sum()
}

/// `known` is how many findings the baseline took out.
pub fn json(reports: &[FileReport], known: usize) -> Value {
    let error = |error: &Error| located(json!({ "message": error.message(), "help": error.help() }), error.location());
    let finding = |finding: &Finding| {
        let object = json!({
            "kind": finding.kind.name(),
            "severity": finding.severity.name(),
            "function": finding.function,
            "source": finding.source.as_ref().map(|source| located(json!({}), Some(source))),
            "message": finding.message,
            "danger": finding.danger,
            "fix": finding.fix,
        });
        located(object, finding.location.as_ref())
    };
    json!({
        "errors": Value::from_iter(reports.iter().flat_map(|report| &report.errors).map(error)),
        "findings": Value::from_iter(reports.iter().flat_map(FileReport::findings).map(finding)),
        "notes": Value::from_iter(reports.iter().flat_map(|report| &report.notes).map(error)),
        "unidentified": unidentified(reports),
        "in_baseline": known,
    })
}

/// Writes it all to standard error.
pub fn show(reports: &[FileReport]) {
    for report in reports {
        report.errors.iter().for_each(console::error);
        // Standard error has no buffer, and a file may have very many findings.
        for findings in report.findings().chunks(256) {
            let shown = findings.iter().map(|finding| format!("{}: {finding}", finding.severity.name()));
            console::note(Vec::from_iter(shown).join("\n"));
        }
        for note in &report.notes {
            let label = if note.kind() == nvvm_ops::ErrorKind::Target { "warning" } else { "note" };
            console::note(format_args!("{label}: {note}"));
        }
    }
    if let count @ 1.. = unidentified(reports) {
        console::note(format_args!(
            "note: {count} of the assembly's instructions match no definition, and were not judged"
        ));
    }
    let findings = || reports.iter().flat_map(FileReport::findings);
    let warnings = findings().filter(|finding| finding.severity == Severity::Warning).count();
    let errors = reports.iter().map(|report| report.errors.len()).sum::<usize>() + findings().count() - warnings;
    if reports.len() > 1 && errors + warnings > 0 {
        console::note(format_args!("files: {}, errors: {errors}, warnings: {warnings}", reports.len()));
    }
}
