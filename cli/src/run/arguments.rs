//! The command line.

use clap::{Command, CommandFactory, FromArgMatches, Parser, error::ErrorKind, value_parser};
use nvvm_cli::findings::{Policy, Rule};
use nvvm_sim::{Kind, Options};
use std::path::PathBuf;

/// Runs a PTX kernel on the CPU, and finds its races, deadlocks and missed waits
#[derive(Parser)]
#[command(name = "nvvm-run", version)]
pub struct Arguments {
    /// The PTX; `-` is standard input
    #[arg(required_unless_present = "completions")]
    pub ptx: Option<PathBuf>,
    /// The JSON file with the kernel's name, grid, buffers and arguments
    #[arg(long, value_name = "FILE", required_unless_present = "completions")]
    pub launch: Option<PathBuf>,
    /// Saves each buffer there after the run, as NAME.npy
    #[arg(long, value_name = "FOLDER")]
    pub out_dir: Option<PathBuf>,
    /// Decides the order of warps and of asynchronous work
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Runs it with so many seeds in a row; the buffers are those of the first
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub schedules: u32,
    /// Writes a timeline of the first schedule, as JSON that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Looks for no races and no unwritten values, which is faster
    #[arg(long)]
    pub no_checks: bool,
    /// Gives up when the warps run so many instructions and no block finishes
    #[arg(long, value_name = "N", default_value_t = Options::default().max_steps)]
    pub max_steps: u64,
    /// Definitions of more instructions: a file or a folder
    #[arg(long, value_name = "PATH")]
    pub defs: Vec<PathBuf>,
    /// Prints the findings as JSON
    #[arg(long, conflicts_with = "sarif")]
    pub json: bool,
    /// Prints the findings as SARIF
    #[arg(long)]
    pub sarif: bool,
    #[command(flatten)]
    pub policy: Policy,
    /// Prints a script that completes this command in a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,
}

pub fn rules() -> Vec<Rule> {
    Kind::ALL.iter().map(|kind| Rule { name: kind.name(), summary: kind.summary() }).collect()
}

impl Arguments {
    pub fn with_kinds() -> Command {
        Policy::with_rules(Self::command(), &rules())
    }

    pub fn read() -> Self {
        let arguments = Self::from_arg_matches(&Self::with_kinds().get_matches()).unwrap_or_else(|error| error.exit());
        if let Some(misuse) = arguments.policy.misuse() {
            Self::with_kinds().error(ErrorKind::ArgumentConflict, misuse).exit();
        }
        arguments
    }
}
