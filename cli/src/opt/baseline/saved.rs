//! A baseline as it is on disk.

use crate::format::ENDINGS;
use nvvm_cli::{
    files::Results,
    input::{Input, file_error, has_ending},
};
use nvvm_ops::{Error, ErrorKind, Result, SourceLocation};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path};

pub const VERSION: u32 = 1;
const HELP: &str = "write it again with --write-baseline";

/// What stays the same of a finding while the code around it changes.
#[derive(Clone, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Identity {
    pub function: String,
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Copy, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct Counts {
    pub errors: usize,
    pub warnings: usize,
}

#[derive(Deserialize, Serialize)]
pub struct Entry {
    /// The file's name, without its folder.
    pub file: String,
    /// Without a path, the entry is for all files of that name together.
    pub path: Option<String>,
    #[serde(flatten)]
    pub identity: Identity,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize, Serialize)]
pub struct Saved {
    pub version: u32,
    pub findings: Vec<Entry>,
    /// The digest of each file that has a finding, or the name of a file with one, by its path.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self> {
        let input = Input::named(path);
        let text = input.text().map_err(|error| error.with_help(HELP))?;
        let malformed = |error: serde_json::Error| {
            let why = error.to_string();
            let message = format!("this is not a baseline: {}", why.split(" at line ").next().unwrap_or_default());
            let place = SourceLocation::new(&input.name, error.line(), error.column());
            Error::new(ErrorKind::Ir, message).with_help(HELP).at(Some(place))
        };
        let Header { version } = serde_json::from_str(&text).map_err(malformed)?;
        if version != VERSION {
            let message = format!("this baseline has version {version}, and this nvvm-opt reads version {VERSION}");
            return Err(file_error(&input.name, message).with_help(format!("update nvvm-opt, or {HELP}")));
        }
        serde_json::from_str(&text).map_err(malformed)
    }
}

/// Fails unless a baseline can be written to `path` with nothing lost but an older baseline.
pub fn check_place(path: &Path, results: &Results) -> Result<()> {
    let refused = |why: String| {
        file_error(&path.display().to_string(), why)
            .with_help("put the baseline's own name first, as in `--write-baseline known.json dumps`")
    };
    results.check(path).map_err(refused)?;
    if has_ending(path, &ENDINGS) {
        return Err(refused("a baseline is not written under the name of a file of IR".into()));
    }
    if path.exists() && !Input::named(path).bytes().is_ok_and(|old| is_baseline(&old)) {
        return Err(refused("this is not a baseline, so it is not replaced".into()));
    }
    Ok(())
}

/// Writing it again is the cure for one that is cut short, or has the marks of a merge. An empty file loses nothing.
fn is_baseline(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let signs = text.chars().filter(|sign| sign.is_ascii_graphic());
    let start = String::from_iter(signs.take(40)).replace(|sign: char| sign.is_ascii_digit(), "");
    let is_whole = || serde_json::from_str::<Saved>(text.trim_start_matches('\u{feff}')).is_ok();
    bytes.trim_ascii().is_empty() || start.starts_with(r#"{"version":,"findings":["#) || is_whole()
}
