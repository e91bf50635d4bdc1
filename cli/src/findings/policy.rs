//! The flags that decide which findings are shown, and which fail a run.

use super::{Finding, Rule, Severity};
use clap::{Arg, Command, builder::PossibleValuesParser};

/// Flatten it into a command's arguments, and give the command its kinds with [`Policy::with_rules`].
#[derive(Clone, Default, clap::Args)]
pub struct Policy {
    /// Leaves out the findings of this kind
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub allow: Vec<String>,
    /// Makes every finding of this kind an error
    #[arg(long, value_name = "KIND", value_delimiter = ',', hide_possible_values = true)]
    pub deny: Vec<String>,
    /// Fails only for findings this severe
    #[arg(long, value_name = "SEVERITY")]
    pub fail_on: Option<Severity>,
}

impl Policy {
    /// Makes `--allow` and `--deny` take the names of these rules, and no others.
    pub fn with_rules(command: Command, rules: &[Rule]) -> Command {
        let of_rules = |flag: Arg| flag.value_parser(PossibleValuesParser::new(rules.iter().map(|rule| rule.name)));
        command.mut_arg("allow", of_rules).mut_arg("deny", of_rules)
    }

    /// What is wrong with the flags, beyond what clap can tell.
    pub fn misuse(&self) -> Option<String> {
        let kind = self.allow.iter().find(|kind| self.deny.contains(kind))?;
        Some(format!("`{kind}` is both allowed and denied; keep one"))
    }

    /// Whether any of the flags was given.
    pub fn is_given(&self) -> bool {
        self.fail_on.is_some() || !self.allow.is_empty() || !self.deny.is_empty()
    }

    pub fn allows(&self, kind: &str) -> bool {
        self.allow.iter().any(|allowed| allowed == kind)
    }

    pub(super) fn apply(&self, findings: &mut Vec<Finding>) {
        findings.retain(|finding| !self.allows(finding.kind));
        let denied = findings.iter_mut().filter(|finding| self.deny.iter().any(|kind| kind == finding.kind));
        denied.for_each(|finding| finding.severity = Severity::Error);
    }

    /// With no `--fail-on`, every finding fails.
    pub(super) fn fails_on(&self, finding: &Finding) -> bool {
        Some(finding.severity) >= self.fail_on
    }
}
