//! `fmt`: tidies the white space of definitions, and nothing else.

mod layout;
mod tokens;

use crate::{
    console::{self, Failure, Outcome},
    files, project,
};
use nvvm_opdefs::Source;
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
        let Ok(text) = formatted(&source) else {
            failed = true;
            continue;
        };
        let unreadable = |error| format!("cannot read {}: {error}", source.name);
        if !options.check {
            // Through a link, so that it stays one.
            if files::replace(&path.canonicalize().map_err(unreadable)?, &text)? {
                console::note(format_args!("formatted {}", source.name));
            }
        } else if let Some(line) = first_difference(&fs::read(path).map_err(unreadable)?, text.as_bytes()) {
            console::print(format_args!("{}:{line}: not formatted\n", source.name))?;
            failed = true;
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// The file's text, formatted. If there is none, the user has been told why.
fn formatted(source: &Source) -> Outcome<String> {
    nvvm_opdefs::check_syntax(source).map_err(project::report)?;
    let text = layout::layout(&tokens::tokens(source.text));
    // Tokens are told apart more roughly here than by the parser, which has the last word.
    if text != source.text && nvvm_opdefs::check_syntax(&Source::new(&source.name, &text)).is_err() {
        console::error(format_args!("{}: formatting would break this file, so it is left as it is", source.name));
        return Err(Failure::Reported);
    }
    Ok(text)
}

/// The number of the first line that differs.
fn first_difference(old: &[u8], new: &[u8]) -> Option<usize> {
    let shared = old.iter().zip(new).take_while(|(left, right)| left == right);
    (old != new).then(|| shared.filter(|(byte, _)| **byte == b'\n').count() + 1)
}
