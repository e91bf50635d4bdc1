//! Shows errors and findings, as text or as JSON.

use crate::console::{self, Failure, Outcome};
use nvvm_ops::{Error, Lint, SourceLocation};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Report {
    pub errors: Vec<Error>,
    pub lint: Option<Lint>,
}

fn located(mut object: Value, place: Option<&SourceLocation>) -> Value {
    object["file"] = place.map(|place| place.file.as_str()).into();
    object["line"] = place.map(|place| place.line).into();
    object["column"] = place.map(|place| place.column).into();
    object
}

impl Report {
    /// Fails if there is any error or finding.
    pub fn show(&self, as_json: bool) -> Outcome {
        let findings = self.lint.as_ref().map_or(&[][..], |lint| &lint.findings);
        let unidentified = self.lint.as_ref().map_or(0, |lint| lint.unidentified);
        if as_json {
            let errors = self
                .errors
                .iter()
                .map(|error| located(json!({ "message": error.message(), "help": error.help() }), error.location()));
            let findings = findings.iter().map(|finding| {
                let object = json!({ "kind": finding.kind.name(), "message": finding.message, "danger": finding.danger, "fix": finding.fix });
                located(object, finding.location.as_ref())
            });
            let whole = json!({ "errors": Value::from_iter(errors), "findings": Value::from_iter(findings), "unidentified": unidentified });
            console::print(format_args!("{whole:#}\n"))?;
        } else {
            self.errors.iter().for_each(console::error);
            findings.iter().for_each(|finding| console::note(format_args!("warning: {finding}")));
            if unidentified > 0 {
                console::note(format_args!(
                    "note: {unidentified} of the assembly's instructions match no definition, and were not judged"
                ));
            }
        }
        if self.errors.is_empty() && findings.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}
