//! What is to be done with one input, and what comes of it.

use crate::{arguments::Arguments, lint};
use nvvm_cli::findings::FileReport;
use nvvm_ops::{CompileOptions, Isolation, Lint, Registry};

pub struct Job<'j> {
    pub arguments: &'j Arguments,
    /// The input's name.
    pub name: &'j str,
    pub registry: &'j Registry,
    pub isolation: Isolation,
}

/// What has been learnt of one input, which stands even if a later step fails.
pub struct Progress {
    pub report: FileReport,
    /// How many instructions match no definition, once the lint has run.
    pub unidentified: Option<usize>,
    /// What a baseline knows its contents by.
    pub digest: String,
}

impl Job<'_> {
    pub fn compile_options(&self) -> CompileOptions {
        let options = CompileOptions::new().isolation(self.isolation);
        let options = self.arguments.target().into_iter().fold(options, CompileOptions::target);
        self.arguments.without.into_iter().fold(options, CompileOptions::without)
    }
}

impl Progress {
    pub fn new(name: &str) -> Self {
        Self {
            report: FileReport { name: name.into(), ..Default::default() },
            unidentified: None,
            digest: String::new(),
        }
    }

    pub fn add_lint(&mut self, lint: Lint, job: &Job) {
        self.unidentified = Some(lint.unidentified);
        lint::add(lint, job.arguments, &mut self.report);
    }
}
