//! Measures each piece of work beside its alternative, in one run, and prints a table of ratios.
//!
//! `cargo run --release -p nvvm-bench [PART...] [KERNEL.TARGET.mlir...]`

mod building;
mod compiling;
mod editor;
mod generator;
mod measure;
mod passes;
mod peers;
mod pipeline;
mod protection;
mod simulating;
mod upstream;
mod verifying;

use measure::Result;
use std::{path::PathBuf, process::ExitCode};

/// It is given the kernels that the command line names.
type Part = fn(&[PathBuf]) -> Result<()>;

/// The quickest come first, but for `protection`, which prints a table of its own.
const PARTS: [(&str, Part); 13] = [
    ("building", |_| building::run()),
    ("editor", |_| editor::run()),
    ("generator", |_| generator::run()),
    ("scaling", |_| generator::run_tenfold()),
    ("pipeline", |_| pipeline::run()),
    ("simulating", |_| simulating::run()),
    ("peers", |_| peers::run()),
    ("upstream", |_| upstream::run()),
    ("passes", |_| passes::run()),
    ("emitting", |_| passes::run_to_ptx()),
    ("compiling", |_| compiling::run()),
    ("verifying", |_| verifying::run()),
    ("protection", protection::run),
];

fn run() -> Result<()> {
    let (files, wanted): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.ends_with(".mlir"));
    let files: Vec<PathBuf> = files.into_iter().map(PathBuf::from).collect();
    if let Some(unknown) = wanted.iter().find(|name| PARTS.iter().all(|(known, _)| known != name)) {
        return Err(format!("`{unknown}` is not one of {:?}", PARTS.map(|(name, _)| name)).into());
    }
    let is_timed = wanted != ["protection"];
    if is_timed && cfg!(debug_assertions) {
        return Err("the figures mean nothing in a debug build; add --release".into());
    }
    if is_timed {
        println!("| Work | Beside | Ours | Theirs | Ratio | Goal | |\n|---|---|---|---|---|---|---|");
    }
    PARTS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
        .try_for_each(|(_, part)| part(&files))
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
