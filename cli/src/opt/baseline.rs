//! A list of known findings, so that only new ones fail a run.
//!
//! An entry has no line and no folder, since an edit moves the first and a compiler's cache renames the second.

use crate::{console::Outcome, files, input::file_error, job::FileReport};
use nvvm_opdefs::source;
use nvvm_ops::{Error, ErrorKind, Finding, Result, Severity, SourceLocation};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 20;
const HELP: &str = "write it again with --write-baseline";

/// What stays the same of a finding while the code around it changes.
#[derive(Clone, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Identity {
    pub file: String,
    pub function: String,
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
struct Counts {
    errors: usize,
    warnings: usize,
}

#[derive(Deserialize, Serialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize, Serialize)]
struct Saved {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Clone, Default)]
pub struct Baseline(BTreeMap<Identity, Counts>);

impl Identity {
    pub fn of(report: &FileReport, finding: &Finding) -> Self {
        Self {
            file: Path::new(&report.name).file_name().unwrap_or_default().to_string_lossy().into(),
            function: finding.function.clone().unwrap_or_default(),
            kind: finding.kind.name().into(),
            message: finding.message.clone(),
        }
    }
}

impl Baseline {
    pub fn of(reports: &[FileReport]) -> Self {
        let mut baseline = Self::default();
        for (report, finding) in
            reports.iter().flat_map(|report| report.findings().iter().map(move |one| (report, one)))
        {
            let is_error = finding.severity == Severity::Error;
            baseline
                .add(Identity::of(report, finding), Counts { errors: is_error.into(), warnings: (!is_error).into() });
        }
        baseline
    }

    fn add(&mut self, identity: Identity, more: Counts) {
        let counts = self.0.entry(identity).or_default();
        counts.errors = counts.errors.saturating_add(more.errors);
        counts.warnings = counts.warnings.saturating_add(more.warnings);
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = source::read_text(path, MAX_BYTES).map_err(|why| Error::new(ErrorKind::Ir, why).with_help(HELP))?;
        let malformed = |error: serde_json::Error| {
            let why = error.to_string();
            let message = format!("this is not a baseline: {}", why.split(" at line ").next().unwrap_or_default());
            Error::new(ErrorKind::Ir, message).with_help(HELP).at(Some(SourceLocation::new(
                &name,
                error.line(),
                error.column(),
            )))
        };
        let Header { version } = serde_json::from_str(&text).map_err(malformed)?;
        if version != VERSION {
            let message = format!("this baseline has version {version}, and this nvvm-opt reads version {VERSION}");
            return Err(file_error(&name, message).with_help(format!("update nvvm-opt, or {HELP}")));
        }
        let (Saved { findings, .. }, mut baseline) = (serde_json::from_str(&text).map_err(malformed)?, Self::default());
        findings.into_iter().for_each(|Entry { identity, counts }| baseline.add(identity, counts));
        Ok(baseline)
    }

    pub fn write(&self, path: &Path) -> Outcome {
        let findings = self.0.iter().map(|(identity, counts)| Entry { identity: identity.clone(), counts: *counts });
        let text = serde_json::to_string_pretty(&Saved { version: VERSION, findings: findings.collect() })?;
        files::replace(path, &(text + "\n")).map(drop)
    }

    /// Takes the known findings out, and gives how many. A warning that has become an error is new. An error that
    /// has become a warning is not, but may use only what the errors leave over.
    pub fn remove_from(mut self, reports: &mut [FileReport]) -> usize {
        let mut removed = 0;
        for severity in [Severity::Error, Severity::Warning] {
            for report in reports.iter_mut() {
                let Some(mut lint) = report.lint.take() else { continue };
                let before = lint.findings.len();
                lint.findings.retain(|finding| {
                    let known = self.0.get_mut(&Identity::of(report, finding)).filter(|_| finding.severity == severity);
                    let Some(Counts { errors, warnings }) = known else { return true };
                    let left = if severity == Severity::Warning && *warnings > 0 { warnings } else { errors };
                    std::mem::replace(left, left.saturating_sub(1)) == 0
                });
                removed += before - lint.findings.len();
                report.lint = Some(lint);
            }
        }
        removed
    }
}
