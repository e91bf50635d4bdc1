//! What a command found in its inputs, and the three forms in which it is shown: text, JSON and SARIF.

mod columns;
mod json;
mod policy;
mod sarif;
#[cfg(test)]
mod tests;
mod text;

pub use columns::WideLines;
pub use policy::Policy;

use crate::console::{self, Failure, Outcome};
use nvvm_model::{Error, SourceLocation};
use serde_json::{Map, Value};

/// A kind of finding.
#[derive(Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    /// What it finds, in one line.
    pub summary: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Severity {
    Warning,
    #[default]
    Error,
}

/// Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// The name of its [`Rule`].
    pub kind: &'static str,
    pub severity: Severity,
    pub message: String,
    /// What can go wrong, if the message does not say.
    pub note: Option<String>,
    /// How to mend it.
    pub help: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The place in the program that the file was compiled from.
    pub source: Option<SourceLocation>,
    pub function: Option<String>,
    pub related: Vec<Related>,
}

/// Another place in a finding's file that has a part in it.
#[derive(Clone, Debug, Default)]
pub struct Related {
    /// What happens there, such as "written by thread 3".
    pub label: String,
    pub line: usize,
    pub column: usize,
    pub source: Option<SourceLocation>,
}

/// All that there is to say of one input.
#[derive(Default)]
pub struct FileReport {
    pub name: String,
    /// Faults that no rule stands for, and that no flag excuses.
    pub errors: Vec<Error>,
    pub findings: Vec<Finding>,
    /// What could not be judged, and does not fail the run.
    pub notes: Vec<Error>,
    /// Whether the rules were applied to it.
    pub is_judged: bool,
    /// For SARIF's columns. Without it, the file is read again by its name, which standard input cannot be.
    pub wide_lines: Option<WideLines>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// On standard error.
    Text,
    Json,
    Sarif,
}

/// All that there is to say of one run.
#[derive(Default)]
pub struct Report {
    /// The command's name.
    pub tool: &'static str,
    pub rules: Vec<Rule>,
    pub files: Vec<FileReport>,
    /// A last note for the text.
    pub remark: Option<String>,
    /// More members for the JSON object.
    pub totals: Map<String, Value>,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Form {
    /// What the flags `--json` and `--sarif` choose.
    pub fn of(json: bool, sarif: bool) -> Self {
        match (json, sarif) {
            (true, _) => Self::Json,
            (_, true) => Self::Sarif,
            _ => Self::Text,
        }
    }
}

impl Report {
    /// Applies the policy and shows what is left. Fails if there is an error, or a finding that is severe enough.
    pub fn finish(mut self, policy: &Policy, form: Form) -> Outcome {
        self.files.iter_mut().for_each(|file| policy.apply(&mut file.findings));
        match form {
            Form::Text => text::show(&self),
            Form::Json => console::print(serde_json::to_string_pretty(&json::object(&self))? + "\n")?,
            Form::Sarif => console::print(format_args!("{:#}\n", sarif::log(&self)))?,
        }
        let fails = self.errors().next().is_some() || self.findings().any(|finding| policy.fails_on(finding));
        if fails { Err(Failure::Reported) } else { Ok(()) }
    }

    fn errors(&self) -> impl Iterator<Item = &Error> {
        self.files.iter().flat_map(|file| &file.errors)
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    fn notes(&self) -> impl Iterator<Item = &Error> {
        self.files.iter().flat_map(|file| &file.notes)
    }
}
