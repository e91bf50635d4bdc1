//! Puts what the lint found into the form that every command reports in.

use crate::arguments::Arguments;
use nvvm_cli::findings::{FileReport, Finding, Severity};
use nvvm_ops::{Lint, SourceLocation};
use std::collections::HashSet;

/// Adds the findings that are not allowed to a report that has its errors already.
pub fn add(lint: Lint, arguments: &Arguments, report: &mut FileReport) {
    // What keeps a module from compiling is an error of the check too. As a finding alone, it can be allowed or
    // known. Only where a result is wanted must it stay an error, which withholds the result.
    if !report.errors.is_empty() {
        let stands_alone =
            |found: &&nvvm_ops::Finding| !arguments.has_output() || arguments.policy.allows(found.kind.name());
        let found = lint.findings.iter().filter(stands_alone);
        let found: HashSet<_> = found.map(|found| (found.location.as_ref(), found.message.as_str())).collect();
        report.errors.retain(|error| !found.contains(&(error.location(), error.message())));
    }
    let kept = lint.findings.into_iter().filter(|found| !arguments.policy.allows(found.kind.name()));
    report.findings = kept.map(|found| plain(found, &report.name)).collect();
    report.is_judged = true;
}

fn plain(found: nvvm_ops::Finding, name: &str) -> Finding {
    let SourceLocation { file, line, column, .. } = found.location.unwrap_or_else(|| SourceLocation::new(name, 1, 1));
    Finding {
        kind: found.kind.name(),
        severity: if found.severity == nvvm_ops::Severity::Error { Severity::Error } else { Severity::Warning },
        message: found.message,
        note: Some(found.danger),
        help: found.fix,
        file,
        line,
        column,
        source: found.source,
        function: found.function,
        related: Vec::new(),
    }
}
