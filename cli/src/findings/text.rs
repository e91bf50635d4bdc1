//! A report as a compiler's messages.

use super::{Finding, Related, Report, Severity};
use crate::console;
use nvvm_model::ErrorKind;
use std::fmt;

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, severity, message, file, line, column, .. } = self;
        writeln!(f, "{}: {file}:{line}:{column}: {message} [{kind}]", severity.name())?;
        self.source.iter().try_for_each(|source| writeln!(f, "  = source: {source}"))?;
        for Related { label, line, column, source } in &self.related {
            let source = source.as_ref().map(|source| format!(", from {source}")).unwrap_or_default();
            writeln!(f, "  = {label}: {file}:{line}:{column}{source}")?;
        }
        self.note.iter().try_for_each(|note| writeln!(f, "  = note: {note}"))?;
        write!(f, "  = help: {}", self.help)
    }
}

/// Writes it all to standard error.
pub fn show(report: &Report) {
    for file in &report.files {
        file.errors.iter().for_each(console::error);
        // Standard error has no buffer, and a file may have very many findings.
        for findings in file.findings.chunks(256) {
            console::note(Vec::from_iter(findings.iter().map(Finding::to_string)).join("\n"));
        }
        for note in &file.notes {
            let label = if note.kind() == ErrorKind::Target { "warning" } else { "note" };
            console::note(format_args!("{label}: {note}"));
        }
    }
    report.remark.iter().for_each(|remark| console::note(format_args!("note: {remark}")));
    let warnings = report.findings().filter(|finding| finding.severity == Severity::Warning).count();
    let errors = report.errors().count() + report.findings().count() - warnings;
    if report.files.len() > 1 && errors + warnings > 0 {
        console::note(format_args!("files: {}, errors: {errors}, warnings: {warnings}", report.files.len()));
    }
}
