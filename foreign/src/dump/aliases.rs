//! Keeps the aliases that an unknown dialect's types and attributes use. MLIR holds those as text, and
//! so would print the use of an alias without its definition.

use super::scan::{self, Kind};
use nvvm_model::{Error, ErrorKind, Result};
use rustc_hash::FxHashSet;

/// Each alias that a text defines, with the line that does it.
#[derive(Debug, Default)]
pub struct Aliases(Vec<(String, String)>);

fn mentioned(text: &str) -> impl Iterator<Item = &str> {
    scan::pieces(text).into_iter().filter(|piece| piece.kind == Kind::Alias).map(|piece| &text[piece.span])
}

impl Aliases {
    pub fn of(text: &str) -> Self {
        let lines = text.lines().map(str::trim).filter(|line| line.starts_with(['#', '!']));
        Self(lines.filter_map(|line| Some((line.split_once('=')?.0.trim().into(), line.into()))).collect())
    }

    /// `printed`, after the definitions that it lacks.
    pub fn added_to(&self, printed: String) -> Result<String> {
        if self.0.is_empty() {
            return Ok(printed);
        }
        let own = Self::of(&printed);
        let defined: FxHashSet<&str> = own.0.iter().map(|(name, _)| name.as_str()).collect();
        let mut wanted: FxHashSet<&str> = mentioned(&printed).filter(|name| !defined.contains(name)).collect();
        let mut lines = Vec::new();
        // A definition uses only those before it.
        for (name, line) in self.0.iter().rev() {
            if !wanted.contains(name.as_str()) {
                continue;
            }
            if defined.contains(name.as_str()) {
                let error = Error::new(ErrorKind::Ir, format!("MLIR 22 gives the alias `{name}` another meaning"));
                return Err(error.with_help("rename it, or only lint this file"));
            }
            wanted.extend(mentioned(line));
            lines.extend(["\n", line]);
        }
        Ok(lines.into_iter().rev().chain([printed.as_str()]).collect())
    }
}
