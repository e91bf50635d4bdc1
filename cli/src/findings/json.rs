//! A report as one JSON object. Users' scripts read these names.

use super::Report;
use nvvm_model::{Error, SourceLocation};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Serialize)]
struct Object<'r> {
    errors: Vec<Message<'r>>,
    findings: Vec<Finding<'r>>,
    notes: Vec<Message<'r>>,
    #[serde(flatten)]
    totals: &'r Map<String, Value>,
}

#[derive(Default, Serialize)]
struct Place<'r> {
    file: Option<&'r str>,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Serialize)]
struct Message<'r> {
    #[serde(flatten)]
    place: Place<'r>,
    message: &'r str,
    help: Option<&'r str>,
}

#[derive(Serialize)]
struct Finding<'r> {
    file: &'r str,
    line: usize,
    column: usize,
    source: Option<Place<'r>>,
    function: Option<&'r str>,
    kind: &'r str,
    severity: &'r str,
    message: &'r str,
    danger: Option<&'r str>,
    fix: &'r str,
    related: Vec<Related<'r>>,
}

#[derive(Serialize)]
struct Related<'r> {
    label: &'r str,
    line: usize,
    column: usize,
    source: Option<Place<'r>>,
}

fn place(place: &SourceLocation) -> Place<'_> {
    Place { file: Some(&place.file), line: Some(place.line), column: Some(place.column) }
}

fn message(error: &Error) -> Message<'_> {
    Message { place: error.location().map(place).unwrap_or_default(), message: error.message(), help: error.help() }
}

fn related(other: &super::Related) -> Related<'_> {
    Related { label: &other.label, line: other.line, column: other.column, source: other.source.as_ref().map(place) }
}

fn finding(finding: &super::Finding) -> Finding<'_> {
    Finding {
        file: &finding.file,
        line: finding.line,
        column: finding.column,
        source: finding.source.as_ref().map(place),
        function: finding.function.as_deref(),
        kind: finding.kind,
        severity: finding.severity.name(),
        message: &finding.message,
        danger: finding.note.as_deref(),
        fix: &finding.help,
        related: finding.related.iter().map(related).collect(),
    }
}

pub fn object(report: &Report) -> impl Serialize {
    Object {
        errors: report.errors().map(message).collect(),
        findings: report.findings().map(finding).collect(),
        notes: report.notes().map(message).collect(),
        totals: &report.totals,
    }
}
