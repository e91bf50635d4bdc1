//! `fmt`: tidies the white space of definitions, and nothing else.

mod layout;

use crate::{
    console::{self, Failure, Outcome},
    files, project,
};
use nvvm_opdefs::{Diagnostics, Source, source};
use std::{fs, path::PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// .ops files, or folders of them
    paths: Vec<PathBuf>,
    /// Changes nothing, and lists the files that are not formatted
    #[arg(long)]
    check: bool,
}

pub fn run(options: Options) -> Outcome {
    let mut failed = false;
    for source in project::sources(&options.paths)? {
        let Some(path) = &source.path else {
            return Err("there is no checkout here\n  = help: name the files or folders to format".into());
        };
        let Ok(text) = formatted(&source).map_err(project::report) else {
            failed = true;
            continue;
        };
        let unreadable = |error| format!("cannot read {}: {error}", source.name);
        source::refuse_special(path)?;
        if !options.check {
            if files::replace(path, &text)? {
                console::note(format_args!("formatted {}", source.name));
            }
        } else if let Some(line) = first_difference(&fs::read(path).map_err(unreadable)?, text.as_bytes()) {
            console::print(format_args!("{}:{line}: not formatted\n", source.name))?;
            failed = true;
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// The file's text, formatted, if it parses.
pub fn formatted(source: &Source) -> Result<String, Diagnostics> {
    Ok(layout::layout(source.text, &nvvm_opdefs::tokens(source)?))
}

/// The number of the first line that differs.
fn first_difference(old: &[u8], new: &[u8]) -> Option<usize> {
    let shared = old.iter().zip(new).take_while(|(left, right)| left == right);
    (old != new).then(|| shared.filter(|(byte, _)| **byte == b'\n').count() + 1)
}
