//! Reads definition files, as people save them.

use crate::limits::MAX_FILE_BYTES;
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub type FileId = usize;

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The name that messages show.
    pub name: String,
    /// Where it is on disk; nowhere if it is embedded or inline.
    pub path: Option<PathBuf>,
    /// Definitions live as long as the process, as they do in generated code.
    pub text: &'static str,
    /// Whether its items come from `nvvm-ops`, and so are not emitted again.
    pub imported: bool,
}

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The upstream facts that the embedded definitions were checked against.
pub const EMBEDDED_LOCK: &str = include_str!("../nvvm/upstream.lock");

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), path: None, text: plain(text.into()).leak(), imported: false }
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let text = read_text(path, MAX_FILE_BYTES)?;
        Ok(Self { path: Some(path.into()), ..Self::new(&path.display().to_string(), &text) })
    }

    /// A file, or the `.ops` files in a folder in name order.
    pub fn read_all(path: &Path) -> Result<Vec<Self>, String> {
        if !path.is_dir() {
            return Ok(vec![Self::read(path)?]);
        }
        let paths = Self::in_folder(path)?;
        if paths.is_empty() {
            return Err(format!("{} holds no .ops file", path.display()));
        }
        paths.iter().map(|path| refuse_special(path).and_then(|()| Self::read(path))).collect()
    }

    /// The `.ops` files in a folder, in name order.
    pub fn in_folder(path: &Path) -> Result<Vec<PathBuf>, String> {
        let entries = path.read_dir().map_err(|error| format!("cannot list {}: {error}", path.display()))?;
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        // A hidden file is an editor's or a file system's, not a definition.
        let hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        paths.retain(|path| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ops"))
                && !hidden(path)
                && !path.is_dir()
        });
        paths.sort();
        Ok(paths)
    }

    /// The NVVM definitions that this crate carries.
    pub fn embedded() -> Vec<Self> {
        EMBEDDED
            .iter()
            .map(|(name, text)| Self { name: format!("nvvm/{name}"), path: None, text, imported: false })
            .collect()
    }

    /// The file's name without folder or extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or("ops")
    }
}

/// Reads a text file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, String> {
    // Room for a usual file, which is then read in one call.
    let (name, mut bytes) = (path.display(), Vec::with_capacity(64 << 10));
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| format!("cannot read {name}: {error}"))? as u64 > limit {
        return Err(format!("{name} is larger than the limit of {} MiB; split it", limit >> 20));
    }
    decode(bytes).map_err(|NotText { line, column, message }| format!("{name}:{line}:{column}: {message}"))
}

/// Fails for a pipe or a device that nobody named, since reading it could wait for ever.
pub fn refuse_special(path: &Path) -> Result<(), String> {
    let is_special = path.metadata().is_ok_and(|found| !found.is_file());
    if is_special { Err(format!("cannot read {}: it is not a plain file", path.display())) } else { Ok(()) }
}

/// The first byte that keeps a file from being text.
pub struct NotText {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// The text of UTF-8 bytes, with no byte order mark, and with lines that end in LF.
pub fn decode(bytes: Vec<u8>) -> Result<String, NotText> {
    let fault = |bytes: &[u8], at: usize| NotText {
        line: bytes[..at].split(|byte| *byte == b'\n').count(),
        column: bytes[..at].iter().rev().take_while(|byte| **byte != b'\n').count() + 1,
        message: format!(
            "byte {:#04x} is not UTF-8 text; save it as UTF-8, not as UTF-16 or in a code page",
            bytes[at]
        ),
    };
    let text = String::from_utf8(bytes).map_err(|error| fault(error.as_bytes(), error.utf8_error().valid_up_to()))?;
    match text.find('\0') {
        Some(at) => Err(fault(text.as_bytes(), at)),
        None => Ok(plain(text)),
    }
}

fn plain(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
