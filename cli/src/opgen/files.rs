//! Writes files so that a failure or a kill leaves each one whole.

use crate::console::Outcome;
use std::{fs, io, io::Write, path::Path};

/// How the name of a file that is still being written starts.
pub const UNFINISHED: &str = ".nvvm-opgen-";

/// Gives `path` this text, in one step. A file that has it already is left untouched.
/// True if it wrote.
pub fn replace(path: &Path, text: &str) -> Outcome<bool> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(false);
    }
    write_beside_and_rename(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(true)
}

fn write_beside_and_rename(path: &Path, text: &str) -> io::Result<()> {
    // Renaming onto a link would replace the link, and leave the file as it was.
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The default would be private to the user, where a new file should follow the umask.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path).map(drop).map_err(|error| error.error)
}
