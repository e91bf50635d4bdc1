//! Writes files so that none is lost: not to a failure or a kill, and not to a wrong name.

use crate::console::Outcome;
use std::{
    collections::HashMap,
    fs::{self, Metadata},
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

/// How the name of a file that is still being written starts.
pub const UNFINISHED: &str = ".nvvm-opgen-";

/// What tells a file from all others, whichever name or link leads to it.
pub type Identity = (u64, u64);

pub fn identity(path: &Path) -> Option<Identity> {
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

/// Writes the results of one run, but never over one of its inputs or one of its earlier results.
#[derive(Clone, Default)]
pub struct Results {
    /// What each file that must stay is, in words.
    kept: HashMap<Identity, String>,
}

impl Results {
    /// `inputs` are all the files that the run reads; `-` is standard input.
    pub fn beside<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        let kept = |path: P| Some((identity(path.as_ref())?, format!("the input {}", path.as_ref().display())));
        Self { kept: inputs.into_iter().filter_map(kept).collect() }
    }

    /// Fails if `path` may not be written. Asking first spares a long run that could not save its result.
    pub fn check(&self, path: &Path) -> Result<(), String> {
        let (target, old) = destination(path).map_err(|error| cannot_write(path, error))?;
        match old.and_then(|old| self.kept.get(&(old.dev(), old.ino()))) {
            Some(what) => Err(cannot_write(path, format_args!("it is {what}"))),
            None if target.extension() != path.extension() => {
                Err(cannot_write(path, format_args!("it is a link to {}, a file of another kind", target.display())))
            }
            None => Ok(()),
        }
    }

    /// Gives `path` these contents, which are what `origin` became.
    pub fn write(&mut self, path: &Path, contents: impl AsRef<[u8]>, origin: &str) -> Result<(), String> {
        self.check(path)?;
        write_if_changed(path, contents.as_ref()).map_err(|error| cannot_write(path, error))?;
        self.kept.extend(identity(path).map(|written| (written, format!("the result of {origin} already"))));
        Ok(())
    }
}

/// Gives `path` these contents, in one step. A file that has them already is left untouched. True if it wrote.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Outcome<bool> {
    Ok(write_if_changed(path, contents.as_ref()).map_err(|error| cannot_write(path, error))?)
}

/// Gives `path` these contents, in one step.
pub fn overwrite(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    let written = destination(path).and_then(|(target, old)| write_beside_and_rename(&target, old, contents.as_ref()));
    Ok(written.map_err(|error| cannot_write(path, error))?)
}

fn cannot_write(path: &Path, why: impl std::fmt::Display) -> String {
    format!("cannot write {}: {why}", path.display())
}

/// The plain file that `path` stands for, and what is there now. Renaming onto a link would replace the link.
fn destination(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok((path.into(), None)),
        Err(error) => Err(error),
        Ok(old) if old.is_file() => Ok((path.into(), Some(old))),
        Ok(_) if path.is_file() => destination(&path.canonicalize()?),
        Ok(_) if path.exists() => Err(io::Error::other("it is a folder, a pipe or a device, and not a plain file")),
        Ok(_) => Err(io::Error::other("it is a link that leads nowhere")),
    }
}

fn write_if_changed(path: &Path, contents: &[u8]) -> io::Result<bool> {
    let (target, old) = destination(path)?;
    let is_as_long = old.as_ref().is_some_and(|old| old.len() == contents.len() as u64);
    if is_as_long && fs::read(&target).is_ok_and(|old| old == contents) {
        return Ok(false);
    }
    write_beside_and_rename(&target, old, contents).map(|()| true)
}

fn write_beside_and_rename(path: &Path, old: Option<Metadata>, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        fs::create_dir_all(folder)?;
    }
    // The default would be private to the user, where a new file should follow the umask.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create)?;
    file.write_all(contents)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path).map(drop).map_err(|error| error.error)
}
