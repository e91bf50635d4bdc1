//! The command line.

use crate::format::Format;
use clap::{Command, CommandFactory, FromArgMatches, Parser, ValueEnum, error::ErrorKind};
use nvvm_cli::findings::{Policy, Rule};
use nvvm_model::pipeline::Protection;
use nvvm_ops::{FindingKind, PtxVersion, Target};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    Mlir,
    Llvm,
    Ptx,
}

/// The kinds of finding that the lint has.
pub fn rules() -> Vec<Rule> {
    FindingKind::ALL.iter().map(|kind| Rule { name: kind.name(), summary: kind.summary() }).collect()
}

/// Checks every NVVM op of a module against its definition and the target, and can lint, harden,
/// merge and compile them.
#[derive(Parser)]
#[command(name = "nvvm-opt", version)]
// `nvvm-opgen verify` tells two builds apart by the second line.
#[command(long_version = concat!(env!("CARGO_PKG_VERSION"), "\nbuild ", env!("NVVM_OPT_BUILD")))]
pub struct Arguments {
    /// Files of MLIR or LLVM IR, or folders of them; - for standard input
    #[arg(required_unless_present = "completions", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Reads every input as this, whatever its ending
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<Format>,
    /// Reports what the optimiser could break in the input; so do --allow, --deny and --fail-on
    #[arg(long)]
    lint: bool,
    /// Prints the errors and findings as one JSON object
    #[arg(long, conflicts_with_all = ["emit", "harden", "cse", "out_dir"])]
    pub json: bool,
    /// Lints, and prints the errors and findings as a SARIF 2.1.0 log
    #[arg(long, conflicts_with_all = ["json", "emit", "harden", "cse", "out_dir"])]
    pub sarif: bool,
    #[command(flatten)]
    pub policy: Policy,
    /// Lints, and leaves out the findings that this file lists
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Lints, and lists the findings in this file in place of reporting them
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    pub write_baseline: Option<PathBuf>,
    /// Adds the guards and flags that the ops need
    #[arg(long)]
    pub harden: bool,
    /// Merges and removes ops as their declared effects allow
    #[arg(long)]
    pub cse: bool,
    /// What to print; the input's own format, unless the run only lints. PTX is always checked and hardened first
    #[arg(long, value_name = "FORMAT")]
    pub emit: Option<Emit>,
    /// Writes each input's result to a file of this folder, in place of printing it
    #[arg(long, value_name = "FOLDER")]
    pub out_dir: Option<PathBuf>,
    /// The GPU, in place of those that the input names
    #[arg(long, value_name = "SM")]
    target: Option<Target>,
    /// The PTX version, in place of the lowest that the ops need
    #[arg(long, value_name = "VERSION", requires = "target")]
    ptx_version: Option<PtxVersion>,
    /// More ops, or all of them: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    pub defs: Vec<PathBuf>,
    /// Runs MLIR and LLVM in this process, which is faster, but dies with them if they crash
    #[arg(long)]
    pub in_process: bool,
    /// Switches one protection off, for tests
    #[arg(long, hide = true)]
    pub without: Option<Protection>,
    /// Prints a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,
}

impl Arguments {
    pub fn with_kinds() -> Command {
        Policy::with_rules(Self::command(), &rules())
    }

    /// The command line, or an exit with status 2.
    pub fn read() -> Self {
        let arguments = Self::from_arg_matches(&Self::with_kinds().get_matches()).unwrap_or_else(|error| error.exit());
        if let Some(misuse) = arguments.policy.misuse().or_else(|| arguments.misuse()) {
            Self::with_kinds().error(ErrorKind::ArgumentConflict, misuse).exit();
        }
        arguments
    }

    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some() || self.write_baseline.is_some()
    }

    pub fn lints(&self) -> bool {
        self.lint || self.sarif || self.has_baseline() || self.policy.is_given()
    }

    pub fn target(&self) -> Option<Target> {
        self.target.map(|target| self.ptx_version.map_or(target, |version| target.with_ptx(version)))
    }

    /// Whether the run lowers its input, and so needs every op of it.
    pub fn compiles(&self) -> bool {
        self.emit.is_some_and(|emit| emit != Emit::Mlir)
    }

    fn has_several_inputs(&self) -> bool {
        self.paths.len() > 1 || self.paths.iter().any(|path| path.is_dir())
    }

    fn asks_for_output(&self) -> bool {
        self.emit.is_some() || self.harden || self.cse || self.out_dir.is_some()
    }

    /// Whether each input has a result, besides its errors and findings.
    pub fn has_output(&self) -> bool {
        self.asks_for_output() || !(self.json || self.lints() || self.has_several_inputs())
    }

    /// What is wrong with the command line, beyond what clap can tell.
    fn misuse(&self) -> Option<String> {
        (self.has_several_inputs() && self.asks_for_output() && self.out_dir.is_none())
            .then(|| "several inputs give several results; name a folder for them with --out-dir".into())
    }
}
