//! Shows errors and findings as a SARIF 2.1.0 log, which code-scanning services read.

use crate::job::FileReport;
use nvvm_ops::{Error, Finding, FindingKind, SourceLocation};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

/// The rule of the errors, which are faults of the input and not hazards.
const INVALID_INPUT: &str = "invalid-input";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn location(place: &SourceLocation) -> Value {
    let scheme = if place.file.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(place.file.trim_start_matches("./"), ESCAPED));
    let region = json!({ "startLine": place.line.max(1), "startColumn": place.column.max(1) });
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}

/// In a message, braces mark a placeholder and square brackets a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") })
}

fn finding(finding: &Finding) -> Value {
    let mut place = finding.location.as_ref().map_or(json!({}), location);
    if let Some(function) = &finding.function {
        place["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    let source = finding.source.iter().map(|source| {
        let mut source = location(source);
        source["message"] = message("compiled from here");
        source
    });
    json!({
        "ruleId": finding.kind.name(),
        "level": finding.severity.name(),
        "message": message(&format!("{}: {}. To mend it, {}.", finding.message, finding.danger, finding.fix)),
        "locations": [place],
        "relatedLocations": Value::from_iter(source),
    })
}

fn described(error: &Error, level: &str) -> Value {
    let text = [error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("; ");
    json!({ "level": level, "message": message(&text), "locations": Value::from_iter(error.location().map(location)) })
}

pub fn log(reports: &[FileReport]) -> Value {
    let rule = |id: &str, summary: &str| json!({ "id": id, "shortDescription": message(summary) });
    let kinds = FindingKind::ALL.iter().map(|kind| rule(kind.name(), kind.summary()));
    let rules = kinds.chain([rule(INVALID_INPUT, "A file that cannot be read, or an op that breaks its definition")]);
    let errors = reports.iter().flat_map(|report| &report.errors).map(|error| {
        let mut result = described(error, "error");
        result["ruleId"] = INVALID_INPUT.into();
        result
    });
    let notes = reports.iter().flat_map(|report| &report.notes).map(|note| described(note, "note"));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "nvvm-opt", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules) } },
            "invocations": [{
                "executionSuccessful": reports.iter().all(|report| report.lint.is_some()),
                "toolExecutionNotifications": Value::from_iter(notes),
            }],
            "results": Value::from_iter(errors.chain(reports.iter().flat_map(FileReport::findings).map(finding))),
        }],
    })
}
