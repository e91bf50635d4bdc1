//! Compilers count columns in bytes, and SARIF counts them in UTF-16 code units.

use super::FileReport;
use crate::input::Input;
use std::{collections::HashMap, path::Path};

/// The lines of a text on which the two counts can differ, by their numbers.
#[derive(Clone, Default)]
pub struct WideLines(HashMap<usize, Vec<u8>>);

impl WideLines {
    pub fn of(text: &[u8]) -> Self {
        let lines = text.split(|byte| *byte == b'\n').zip(1..).filter(|(line, _)| !line.is_ascii());
        Self(lines.map(|(line, number)| (number, line.into())).collect())
    }

    /// A source that is not at hand is taken to be ASCII.
    fn of_file(path: &Path) -> Self {
        let input = path.is_file().then(|| Input::named(path));
        input.and_then(|input| input.bytes().ok().map(|bytes| Self::of(&bytes))).unwrap_or_default()
    }
}

/// The wide lines of each file that has been asked about.
pub struct Columns(HashMap<String, WideLines>);

impl Columns {
    pub fn new(files: &[FileReport]) -> Self {
        Self(files.iter().filter_map(|file| Some((file.name.clone(), file.wide_lines.clone()?))).collect())
    }

    pub fn in_utf16(&mut self, file: &str, line: usize, column: usize) -> usize {
        let lines = self.0.entry(file.into()).or_insert_with(|| WideLines::of_file(file.as_ref()));
        let before = lines.0.get(&line).and_then(|text| text.get(..column.checked_sub(1)?));
        before.map_or(column.max(1), |before| String::from_utf8_lossy(before).encode_utf16().count() + 1)
    }
}
