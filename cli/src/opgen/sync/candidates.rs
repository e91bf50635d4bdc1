//! Finds text that may name an instruction or a modifier. Only ptxas can tell whether it does.

use crate::{console::Outcome, upstream::isa::is_word};
use nvvm_cli::folders;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// No instruction's full name is longer.
const MAX_NAME_BYTES: usize = 256;

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | ':' | '.')
}

/// Whether it looks like `opcode` or `opcode.modifier...`.
fn is_full_name(text: &str) -> bool {
    let opcode = text.split('.').next().unwrap_or_default();
    text.len() <= MAX_NAME_BYTES
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && opcode.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        && text.split('.').all(is_word)
}

fn read(path: &Path) -> Outcome<Vec<u8>> {
    Ok(fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

/// What the strings of a program hold.
pub struct Strings {
    pub names: BTreeSet<String>,
    /// Those that start with a dot, without it.
    pub modifiers: BTreeSet<String>,
}

pub fn in_program(path: &Path) -> Outcome<Strings> {
    // A bare name stands for a program on the search path.
    let folders: Vec<PathBuf> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    let searched = folders.iter().map(|folder| folder.join(path)).find(|found| found.is_file());
    let bytes = read(searched.as_deref().filter(|_| path.components().count() == 1).unwrap_or(path))?;
    let mut strings = Strings { names: BTreeSet::new(), modifiers: BTreeSet::new() };
    for text in bytes.split(|byte| *byte == 0).filter(|text| text.len() > 2).flat_map(str::from_utf8) {
        match text.strip_prefix('.') {
            Some(word) if is_word(word) => strings.modifiers.extend([word.to_string()]),
            None if is_full_name(text) => strings.names.extend([text.to_string()]),
            _ => {}
        }
    }
    // The linker keeps one copy of a string that ends another, as `spcompress` ends `tcgen05.ld.spcompress`.
    let ends = strings.names.iter().flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[dot + 1..]));
    strings.names.extend(Vec::from_iter(ends.filter(|end| is_full_name(end)).map(String::from)));
    Ok(strings)
}

/// The full names in the string literals of these files, and of the files under these folders.
pub fn in_headers(paths: &[PathBuf]) -> Outcome<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    let files = |path: &PathBuf| {
        if path.is_dir() { folders::search(path, Path::is_file, None) } else { vec![Ok(path.clone())] }
    };
    for found in paths.iter().flat_map(files) {
        let bytes = read(&found.map_err(|(path, why)| format!("cannot read {}: {why}", path.display()))?)?;
        let text = String::from_utf8_lossy(&bytes).replace("\\n", " ").replace("\\t", " ");
        // A long name may be split over two lines, in literals that the compiler joins.
        let text = Vec::from_iter(text.lines().map(str::trim)).join("\n").replace("\"\n\"", "");
        let literals = text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
        let words = literals.flat_map(|literal| literal.split(|c| !is_in_name(c)));
        names.extend(words.filter(|word| word.contains('.') && is_full_name(word)).map(String::from));
    }
    Ok(names)
}
