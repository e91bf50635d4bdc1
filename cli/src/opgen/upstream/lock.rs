//! Finds and loads `upstream.lock`.

pub use super::lock_format::text;

use super::{facts::Facts, lock_format::parse};
use crate::{console::Outcome, project};
use nvvm_opdefs::{limits::MAX_FILE_BYTES, source};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "upstream.lock";

/// The folder of the definitions that a command works on; none for the built-in ones.
pub fn folder(definitions: &[PathBuf]) -> Option<PathBuf> {
    match definitions.first() {
        Some(path) if path.is_dir() => Some(path.clone()),
        Some(file) => file.parent().map(PathBuf::from),
        None => project::checkout().map(|root| root.join(project::DEFINITIONS)),
    }
}

/// The lock in `folder`, or where there is none, the built-in one.
pub fn load(folder: Option<&Path>) -> Outcome<Facts> {
    match folder.map(|folder| folder.join(FILE_NAME)).filter(|path| path.symlink_metadata().is_ok()) {
        Some(path) => {
            source::refuse_special(&path)?;
            Ok(parse(&path.display().to_string(), &source::read_text(&path, MAX_FILE_BYTES)?)?)
        }
        None => Ok(parse(FILE_NAME, source::EMBEDDED_LOCK)?),
    }
}
