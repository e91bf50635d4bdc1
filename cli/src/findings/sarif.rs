//! A report as a SARIF 2.1.0 log, which code-scanning services read.

use super::{Finding, Report, Rule, columns::Columns};
use nvvm_model::{Error, SourceLocation};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

/// The rule of the errors, which are faults of the input and not hazards.
const INVALID_INPUT: Rule =
    Rule { name: "invalid-input", summary: "A file that cannot be read, or an op that breaks its definition" };

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn location(place: &SourceLocation, columns: &mut Columns) -> Value {
    let scheme = if place.file.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(place.file.trim_start_matches("./"), ESCAPED));
    let column = columns.in_utf16(&place.file, place.line, place.column);
    let region = json!({ "startLine": place.line.max(1), "startColumn": column });
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}

/// In a message, braces mark a placeholder and square brackets a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") })
}

fn finding(finding: &Finding, columns: &mut Columns) -> Value {
    let at = |line, column| SourceLocation::new(&finding.file, line, column);
    let mut place = location(&at(finding.line, finding.column), columns);
    if let Some(function) = &finding.function {
        place["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    let mut others = Vec::from_iter(finding.source.clone().map(|source| (source, "compiled from here".to_string())));
    for other in &finding.related {
        others.push((at(other.line, other.column), other.label.clone()));
        others.extend(other.source.clone().map(|source| (source, format!("{}: compiled from here", other.label))));
    }
    // SARIF wants no two of them alike, and the number sees to that.
    let related = others.iter().enumerate().map(|(number, (place, label))| {
        let mut place = location(place, columns);
        (place["id"], place["message"]) = (number.into(), message(label));
        place
    });
    let note = finding.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
    json!({
        "ruleId": finding.kind,
        "level": finding.severity.name(),
        "message": message(&format!("{}{note}. To mend it, {}.", finding.message, finding.help)),
        "locations": [place],
        "relatedLocations": Value::from_iter(related),
    })
}

fn described(error: &Error, level: &str, columns: &mut Columns) -> Value {
    let text = [error.message()].into_iter().chain(error.help()).collect::<Vec<_>>().join("; ");
    let places = Value::from_iter(error.location().map(|place| location(place, columns)));
    json!({ "level": level, "message": message(&text), "locations": places })
}

pub fn log(report: &Report) -> Value {
    let columns = &mut Columns::new(&report.files);
    let rule = |rule: &Rule| json!({ "id": rule.name, "shortDescription": message(rule.summary) });
    let rules = Value::from_iter(report.rules.iter().chain([&INVALID_INPUT]).map(rule));
    let notes = Value::from_iter(report.notes().map(|note| described(note, "note", columns)));
    let mut results = Vec::from_iter(report.errors().map(|error| described(error, "error", columns)));
    results.iter_mut().for_each(|result| result["ruleId"] = INVALID_INPUT.name.into());
    results.extend(report.findings().map(|found| finding(found, columns)));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": report.tool, "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{
                "executionSuccessful": report.files.iter().all(|file| file.is_judged),
                "toolExecutionNotifications": notes,
            }],
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    })
}
