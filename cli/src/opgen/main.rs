//! `nvvm-opgen`: checks definitions, and writes and proves what follows from them.

mod cache;
mod coverage;
mod diff;
mod dump;
mod explain;
mod format;
mod generate;
mod list;
mod lsp;
mod project;
mod sync;
mod upstream;
mod verify;

use clap::{CommandFactory, Parser, Subcommand};
use nvvm_cli::{
    console::{self, Outcome},
    files,
};
use nvvm_model::support::counted;
use std::{path::PathBuf, process::ExitCode};

/// A run is short and makes many small objects, so the system's allocator and its page faults show.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Generates Rust bindings, tests and a reference for MLIR's NVVM dialect from .ops definitions.
///
/// With no path, a command uses the checkout's definitions, or outside a checkout the built-in ones.
#[derive(Parser)]
#[command(name = "nvvm-opgen", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Parses and checks definitions
    Check {
        /// .ops files, or folders of them
        paths: Vec<PathBuf>,
    },
    /// Writes the bindings, the tests and the reference
    Generate(generate::Options),
    /// Lists the ops with their effects
    List(list::Options),
    /// Shows one op's signature, effects, targets, guards, IR and PTX
    Explain(explain::Options),
    /// Prints the whole checked model as JSON
    Dump(dump::Options),
    /// Runs ops through MLIR, LLVM and ptxas
    Verify(verify::Options),
    /// Compares the definitions with an LLVM's TableGen files, and drafts the ops that they lack
    Sync(sync::Options),
    /// Shows what changed between two sets of definitions, and what breaks callers
    Diff(diff::Options),
    /// Checks that each dialect op, LLVM intrinsic and special register is reached or omitted
    Coverage(coverage::Options),
    /// Formats definitions
    Fmt(format::Options),
    /// Runs a language server for editors, on standard input and output
    Lsp(lsp::Options),
    /// Prints a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Check { paths } => {
            let count = project::load(&paths)?.ops.len();
            console::note(format_args!(
                "{} {} well formed",
                counted(count, "op"),
                if count == 1 { "is" } else { "are" }
            ));
            Ok(())
        }
        Command::Generate(options) => generate::run(options),
        Command::List(options) => list::run(options),
        Command::Explain(options) => explain::run(options),
        Command::Dump(options) => dump::run(options),
        Command::Verify(options) => verify::run(options),
        Command::Sync(options) => sync::run(options),
        Command::Diff(options) => diff::run(options),
        Command::Coverage(options) => coverage::run(options),
        Command::Lsp(options) => lsp::run(options),
        Command::Fmt(options) => format::run(options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "nvvm-opgen", &mut script);
            console::print(String::from_utf8_lossy(&script))
        }
    }
}

fn main() -> ExitCode {
    console::exit_code(run(Arguments::parse().command))
}
