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
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        Self { name: name.into(), path: None, text: text.leak(), imported: false }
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
        if paths.is_empty() {
            return Err(format!("{} holds no .ops file", path.display()));
        }
        paths.iter().map(|path| Self::read(path)).collect()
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

/// Reads a UTF-8 file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<String, String> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    read_stream(&name, file, limit)
}

/// Reads UTF-8 text of at most `limit` bytes. For any other encoding, the error names it.
pub fn read_stream(name: &str, stream: impl Read, limit: u64) -> Result<String, String> {
    // Room for a usual file, which is then read in one call.
    let mut bytes = Vec::with_capacity(64 << 10);
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() as u64 > limit {
        return Err(format!("{name} is larger than the limit of {} MiB; split it", limit >> 20));
    }
    let wide = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            Some("UTF-16")
        }
        _ => None,
    };
    if let Some(encoding) = wide {
        return Err(format!("{name}:1:1: the file is in {encoding}; save it as UTF-8"));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|byte| **byte == b'\n').count() + 1;
        let column = valid.iter().rev().take_while(|byte| **byte != b'\n').count() + 1;
        let byte = error.as_bytes()[valid.len()];
        format!("{name}:{line}:{column}: byte {byte:#04x} is not UTF-8, so the file may be in Latin-1 or a Windows code page; save it as UTF-8")
    })?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_string).unwrap_or(text))
}
