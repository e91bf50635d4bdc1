//! Measures each piece of work beside its alternative, in one run, and prints a table of ratios.
//!
//! `cargo run --release -p nvvm-bench [generator] [building] [passes] [compiling]`

mod building;
mod compiling;
mod generator;
mod measure;
mod passes;

use measure::Result;
use std::process::ExitCode;

type Part = fn() -> Result<()>;

const PARTS: [(&str, Part); 4] = [
    ("generator", generator::run),
    ("building", building::run),
    ("passes", passes::run),
    ("compiling", compiling::run),
];

fn run() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| PARTS.iter().all(|(known, _)| known != name)) {
        return Err(format!("`{unknown}` is not one of {:?}", PARTS.map(|(name, _)| name)).into());
    }
    if cfg!(debug_assertions) {
        return Err("the figures mean nothing in a debug build; add --release".into());
    }
    println!("| Work | Beside | Ours | Theirs | Ratio | Goal | |\n|---|---|---|---|---|---|---|");
    PARTS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
        .try_for_each(|(_, part)| part())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
