//! Finds the inputs and reads them.

use crate::arguments::{Arguments, Format};
use nvvm_opdefs::source;
use nvvm_ops::{Error, ErrorKind, LlvmModule, MlirDump, Result, SourceLocation};
use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek},
    os::fd::AsFd,
    path::{Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};

const MAX_BYTES: u64 = 1 << 30;
/// A pipe cannot say how long it is, so beyond this it goes to a temporary file until that is known.
const MAX_UNMEASURED_BYTES: u64 = 64 << 20;

/// What a folder is searched for. Triton calls its LLVM IR `.llir`.
const ENDINGS: [(&str, Format); 5] = [
    ("mlir", Format::Mlir),
    ("mlirbc", Format::Mlir),
    ("ll", Format::Llvm),
    ("llir", Format::Llvm),
    ("bc", Format::Llvm),
];

pub struct Input {
    /// As messages call it.
    pub name: String,
    path: PathBuf,
    /// Its path below the folder that was named, or else its file's name.
    pub relative: PathBuf,
    /// What cannot be read twice has been read already. So has what cannot be read at all.
    held: Option<Result<Vec<u8>>>,
}

/// An error of a whole file.
pub fn file_error(name: &str, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Ir, message).at(Some(SourceLocation::new(name, 1, 1)))
}

fn format_by_ending(path: &Path) -> Option<Format> {
    let ending = path.extension()?;
    ENDINGS.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)).map(|(_, format)| *format)
}

/// The inputs that the paths name, each once.
pub fn find(arguments: &Arguments) -> Vec<Input> {
    let mut seen = std::collections::HashSet::new();
    let paths = arguments.paths.iter().filter(|path| seen.insert(*path));
    let mut inputs: Vec<Input> = paths
        .flat_map(|path| if path.is_dir() { in_folder(path, arguments) } else { vec![Input::named(path)] })
        .collect();
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|input| seen.insert(input.path.canonicalize().unwrap_or_else(|_| input.path.clone())));
    inputs
}

fn in_folder(folder: &Path, arguments: &Arguments) -> Vec<Input> {
    let results = arguments.out_dir.as_ref().and_then(|results| results.canonicalize().ok());
    let is_skipped = |entry: &DirEntry| {
        let holds_results =
            || entry.file_type().is_dir() && results.is_some() && entry.path().canonicalize().ok() == results;
        entry.depth() > 0 && (entry.file_name().as_encoded_bytes().starts_with(b".") || holds_results())
    };
    let input = |entry: walkdir::Result<DirEntry>| match entry {
        Ok(entry) if entry.path().is_dir() || format_by_ending(entry.path()).is_none() => None,
        Ok(entry) => {
            Some(Input { relative: entry.path().strip_prefix(folder).ok()?.into(), ..Input::named(entry.path()) })
        }
        Err(error) => Some(Input::failed(error.path().unwrap_or(folder), format!("cannot read it: {error}"))),
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_skipped(entry));
    let inputs: Vec<Input> = entries.filter_map(input).collect();
    if inputs.is_empty() {
        let endings = ENDINGS.map(|(ending, _)| format!(".{ending}")).join(", ");
        return vec![Input::failed(folder, format!("this folder holds no file that ends in one of {endings}"))];
    }
    inputs
}

impl Input {
    fn named(path: &Path) -> Self {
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

    /// A binary form says what it is. Text goes by its ending, and with no known one is MLIR.
    pub fn format(&self, bytes: &[u8]) -> Format {
        match bytes {
            _ if LlvmModule::is_bitcode(bytes) => Format::Llvm,
            _ if MlirDump::is_bytecode(bytes) => Format::Mlir,
            _ => format_by_ending(&self.path).unwrap_or(Format::Mlir),
        }
    }
}

fn read(name: &str, file: io::Result<File>) -> Result<Vec<u8>> {
    let bytes =
        file.and_then(read_within_limit).map_err(|error| file_error(name, format!("cannot read it: {error}")))?;
    bytes.ok_or_else(|| {
        file_error(name, format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)).with_help("split it")
    })
}

/// `None` if there is too much.
fn read_within_limit(mut file: File) -> io::Result<Option<Vec<u8>>> {
    let (about, mut bytes) = (file.metadata()?, Vec::new());
    if about.is_file() {
        return (about.len() <= MAX_BYTES).then(|| file.read_to_end(&mut bytes).map(|_| bytes)).transpose();
    }
    let first = (&file).take(MAX_UNMEASURED_BYTES).read_to_end(&mut bytes)? as u64;
    if first == MAX_UNMEASURED_BYTES {
        let mut rest = tempfile::tempfile()?;
        if first + io::copy(&mut file.take(MAX_BYTES - first + 1), &mut rest)? > MAX_BYTES {
            return Ok(None);
        }
        rest.rewind()?;
        rest.read_to_end(&mut bytes)?;
    }
    Ok(Some(bytes))
}

/// Text in UTF-8 whose lines end in LF, which is the only ending that MLIR counts.
pub fn plain_text<'b>(name: &str, bytes: Cow<'b, [u8]>) -> Result<Cow<'b, [u8]>> {
    if !bytes.contains(&b'\r') && !bytes.contains(&0) && str::from_utf8(&bytes).is_ok() {
        return Ok(bytes);
    }
    // Its message starts with the place, as in `:3:7: `.
    let text = source::read_stream("", &*bytes, MAX_BYTES).map_err(|message| {
        let mut parts = message.splitn(4, ':').skip(1);
        let mut number = || parts.next().and_then(|digits| digits.parse().ok()).unwrap_or(1);
        let place = SourceLocation::new(name, number(), number());
        Error::new(ErrorKind::Ir, parts.next().unwrap_or(&message).trim_start()).at(Some(place))
    })?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").into_bytes().into())
}
