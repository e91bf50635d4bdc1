//! Writes files so that a failure or a kill leaves each one whole.

use crate::console::Outcome;
use std::{fs, io, io::Write, path::Path};

/// How the name of a file that is still being written starts.
pub const UNFINISHED: &str = ".nvvm-opgen-";

/// How often a write starts again because its unfinished file has gone.
const RETRIES: usize = 32;

/// Gives `path` this text, in one step. A file that has it already is left untouched.
/// True if it wrote.
pub fn replace(path: &Path, text: &str) -> Outcome<bool> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(false);
    }
    overwrite(path, text).map(|()| true)
}

/// Gives `path` this text, in one step.
pub fn overwrite(path: &Path, text: &str) -> Outcome {
    // Another run may take the unfinished file for what a killed run left. Each run removes those only once.
    let was_removed =
        |outcome: &io::Result<()>| outcome.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
    let mut attempts = std::iter::repeat_with(|| write_beside_and_rename(path, text));
    let outcome = attempts.by_ref().take(RETRIES).find(|outcome| !was_removed(outcome)).or_else(|| attempts.next());
    outcome.transpose().map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(())
}

fn write_beside_and_rename(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::symlink_metadata(path).ok();
    // Renaming onto a link would replace the link, and leave the file as it was.
    if let Some(target) = old.as_ref().filter(|old| old.is_symlink()).and_then(|_| path.canonicalize().ok()) {
        return write_beside_and_rename(&target, text);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        fs::create_dir_all(folder)?;
    }
    // The default would be private to the user, where a new file should follow the umask.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create)?;
    file.write_all(text.as_bytes())?;
    if let Some(old) = old.filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path).map(drop).map_err(|error| error.error)
}
