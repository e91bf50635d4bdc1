//! What is to be done with one input, and what comes of it.

use crate::{arguments::Arguments, lint};
use nvvm_cli::findings::FileReport;
use nvvm_ops::{CompileOptions, Error, ErrorKind, Isolation, Lint, Registry, Result, SourceLocation, Target};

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

    /// Only ptxas knows which targets have an instruction that no definition describes. Its other complaints are
    /// left for when the PTX is assembled, since this ptxas may be older than the one that will do that.
    ///
    /// `place_of` finds the assembly that holds a line of the PTX.
    pub fn ask_ptxas(
        &self,
        ptx: &str,
        report: &mut FileReport,
        place_of: impl Fn(&str) -> Option<SourceLocation>,
    ) -> Result<()> {
        let named = ptx.lines().find_map(|line| line.strip_prefix(".target ")?.split(',').next());
        let target: Target = named.unwrap_or_default().parse()?;
        let Err(error) = nvvm_ops::assemble(ptx, target) else { return Ok(()) };
        if error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        let place = |complaint: &str| {
            let number: usize = complaint.split_once(", line ")?.1.split(';').next()?.parse().ok()?;
            place_of(ptx.lines().nth(number.checked_sub(1)?)?)
        };
        let is_too_low = |line: &&str| {
            ["requires .target", "on .target", "requires PTX ISA"].iter().any(|words| line.contains(words))
        };
        if let Some(line) = error.message().lines().find(is_too_low) {
            let reason = line.split_once("error").map_or(line, |(_, reason)| reason.trim_start_matches([' ', ':']));
            let refusal =
                Error::new(ErrorKind::Target, format!("ptxas refuses some inline assembly on {target}: {reason}"));
            return Err(refusal.with_help("choose a target and a PTX version that have it").at(place(line)));
        }
        let reason = error.message().lines().next().unwrap_or_default();
        let message = format!("some inline assembly is unknown, and may not run on {target}: {reason}");
        report.notes.push(Error::new(ErrorKind::Target, message).at(error.message().lines().find_map(place)));
        Ok(())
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
