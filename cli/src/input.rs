//! Finds the inputs that a command line names, and reads them.

use crate::folders;
use nvvm_model::{Error, ErrorKind, Result, SourceLocation};
use nvvm_opdefs::source;
use std::{
    borrow::Cow,
    collections::HashSet,
    fs::File,
    io::{self, Read},
    os::fd::AsFd,
    path::{Path, PathBuf},
};

const MAX_BYTES: u64 = 1 << 30;

pub struct Input {
    /// As messages call it.
    pub name: String,
    pub path: PathBuf,
    /// Its path below the folder that was named, or else its file's name.
    pub relative: PathBuf,
    /// What cannot be read twice has been read already. So has what cannot be read at all.
    held: Option<Result<Vec<u8>>>,
}

/// An error of a whole file.
pub fn file_error(name: &str, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Ir, message).at(Some(SourceLocation::new(name, 1, 1)))
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// The inputs that the paths name, each once. A folder is searched for `endings`, but not where `results` go.
pub fn find(paths: &[PathBuf], endings: &[&str], results: Option<&Path>) -> Vec<Input> {
    let mut seen = HashSet::new();
    let named =
        |path: &PathBuf| if path.is_dir() { in_folder(path, endings, results) } else { vec![Input::named(path)] };
    let mut inputs: Vec<Input> = paths.iter().filter(|path| seen.insert(*path)).flat_map(named).collect();
    let mut seen = HashSet::new();
    inputs.retain(|input| seen.insert(input.path.canonicalize().unwrap_or_else(|_| input.path.clone())));
    inputs
}

fn in_folder(folder: &Path, endings: &[&str], results: Option<&Path>) -> Vec<Input> {
    let input = |found: folders::Found| match found {
        Ok(path) => Input { relative: path.strip_prefix(folder).unwrap_or(&path).into(), ..Input::named(&path) },
        Err((path, why)) => Input::failed(&path, format!("cannot read it: {why}")),
    };
    let found = folders::search(folder, |path| has_ending(path, endings), results);
    if found.is_empty() {
        let endings = endings.join(", .");
        return vec![Input::failed(folder, format!("this folder holds no file that ends in one of .{endings}"))];
    }
    found.into_iter().map(input).collect()
}

impl Input {
    /// A file, a pipe, or with `-` standard input.
    pub fn named(path: &Path) -> Self {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let relative = path.file_name().filter(|_| !is_stdin).unwrap_or("stdin".as_ref()).into();
        let held = match is_stdin {
            true => Some(read(&name, io::stdin().as_fd().try_clone_to_owned().map(File::from))),
            false => (!path.is_file()).then(|| read(&name, File::open(path))),
        };
        Self { name, path: path.into(), relative, held }
    }

    fn failed(path: &Path, message: String) -> Self {
        let name = path.display().to_string();
        Self { held: Some(Err(file_error(&name, message))), name, path: path.into(), relative: PathBuf::new() }
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match &self.held {
            Some(held) => held.as_deref().map(Cow::from).map_err(Error::clone),
            None => read(&self.name, File::open(&self.path)).map(Cow::from),
        }
    }

    /// Its text, with lines that end in LF.
    pub fn text(&self) -> Result<String> {
        self.decoded(self.bytes()?)
    }

    /// As [`text`](Self::text), for a caller that has looked at the bytes first.
    pub fn decoded(&self, bytes: Cow<[u8]>) -> Result<String> {
        source::decode(bytes.into_owned()).map_err(|fault| {
            let place = SourceLocation::new(&self.name, fault.line, fault.column);
            Error::new(ErrorKind::Ir, fault.message).at(Some(place))
        })
    }
}

fn read(name: &str, file: io::Result<File>) -> Result<Vec<u8>> {
    let unreadable = |error| file_error(name, format!("cannot read it: {error}"));
    let (file, mut bytes) = (file.map_err(unreadable)?, Vec::new());
    // A pipe's length is 0.
    let length = file.metadata().map_err(unreadable)?.len();
    if length <= MAX_BYTES {
        bytes.reserve(length as usize);
        if file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 <= MAX_BYTES {
            return Ok(bytes);
        }
    }
    Err(file_error(name, format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)).with_help("split it"))
}
