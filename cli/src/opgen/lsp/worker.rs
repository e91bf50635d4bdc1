//! The process that does the checking.

use super::{
    analysis::Workspace,
    job::{Answer, Job},
    requests,
};
use crate::console::{self, Outcome};
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams};
use std::path::PathBuf;

pub fn run(built_in: PathBuf) -> Outcome {
    let mut workspace = Workspace::new(built_in);
    for line in std::io::stdin().lines() {
        let job: Job = serde_json::from_str(&line?)?;
        workspace.update(job.revision, job.documents);
        let mut answer = Answer::default();
        match job.request {
            Some(request) => answer.response = Some(requests::respond(&mut workspace, request)),
            None => answer.diagnostics = diagnostics(&mut workspace),
        }
        answer.is_spent = workspace.is_spent();
        console::print(serde_json::to_string(&answer)? + "\n")?;
    }
    Ok(())
}

/// The errors of the open files, and of the files that are checked with them.
fn diagnostics(workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
    let open = workspace
        .documents
        .iter()
        .map(|open| PublishDiagnosticsParams::new(open.uri.clone(), Vec::new(), Some(open.version)));
    let mut files: Vec<_> = open.collect();
    for open in files.clone() {
        let Some((analysis, _)) = workspace.as_written(&open.uri) else { continue };
        for error in &analysis.checked.errors {
            let Some(place) = analysis.location(error.span) else { continue };
            let related = error.related.as_ref().and_then(|(span, message)| {
                Some(vec![DiagnosticRelatedInformation {
                    location: analysis.location(*span)?,
                    message: message.clone(),
                }])
            });
            let help = error.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
            let diagnostic = Diagnostic {
                severity: Some(DiagnosticSeverity::ERROR),
                source: Some("nvvm-opgen".into()),
                related_information: related,
                ..Diagnostic::new_simple(place.range, format!("{}{help}", error.message))
            };
            match files.iter_mut().find(|file| file.uri == place.uri) {
                Some(file) if file.diagnostics.contains(&diagnostic) => {}
                Some(file) => file.diagnostics.push(diagnostic),
                None => files.push(PublishDiagnosticsParams::new(place.uri, vec![diagnostic], None)),
            }
        }
    }
    files
}
