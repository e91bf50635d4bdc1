//! PTX's instructions and their modifiers, by name.

use crate::console::Outcome;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

const BUILT_IN: &str = include_str!("isa.txt");

/// Each instruction with its modifiers. No name has a leading dot.
#[derive(Default)]
pub struct Isa(pub BTreeMap<String, BTreeSet<String>>);

/// The name under which an `omit` and a report know an instruction's modifier.
pub fn modifier_name(instruction: &str, modifier: &str) -> String {
    format!("{instruction}:{modifier}")
}

/// Whether a word could be an opcode or a modifier.
pub fn is_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !word.ends_with(':')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | ':'))
}

impl Isa {
    /// The inventory in this file, or else the built-in one.
    pub fn load(path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path else { return Self::parse("isa.txt", BUILT_IN) };
        let text = fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Self::parse(&path.display().to_string(), &text)
    }

    fn parse(file: &str, text: &str) -> Outcome<Self> {
        let (mut isa, mut instructions) = (Self::default(), Vec::new());
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.starts_with('#')) {
            let mut modifiers = line;
            if line.starts_with(|c: char| !c.is_whitespace()) {
                let (names, rest) = line.split_once('=').unwrap_or((line, ""));
                (instructions, modifiers) = (names.split_whitespace().collect(), rest);
            }
            let words = instructions.iter().flat_map(|name| name.split('.'));
            let problem = match words.chain(modifiers.split_whitespace()).find(|word| !is_word(word)) {
                Some(word) => Some(format!("{word:?} is no opcode or modifier")),
                None if instructions.is_empty() && !line.trim().is_empty() => Some("no instruction is named".into()),
                None => None,
            };
            if let Some(problem) = problem {
                let help = "write lines like `cp.async = ca cg L2::128B`";
                return Err(format!("{file}:{}: {problem}\n  = help: {help}", index + 1).into());
            }
            for name in &instructions {
                isa.0.entry(name.to_string()).or_default().extend(modifiers.split_whitespace().map(String::from));
            }
        }
        Ok(isa)
    }

    /// The longest instruction that a full name starts with, and the name's modifiers after that.
    pub fn split<'n>(&self, name: &'n str) -> Option<(&'n str, impl Iterator<Item = &'n str> + use<'n>)> {
        let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
        let end = ends.rev().find(|end| self.0.contains_key(&name[..*end]))?;
        Some((&name[..end], name[end..].split('.').skip(1)))
    }

    /// The instructions of this inventory that some full names have, with all the modifiers that they give them.
    pub fn used_by<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Self {
        let mut used = Self::default();
        for (instruction, modifiers) in names.into_iter().filter_map(|name| self.split(name)) {
            used.0.entry(instruction.into()).or_default().extend(modifiers.map(String::from));
        }
        used
    }

    pub fn has(&self, instruction: &str, modifier: Option<&str>) -> bool {
        self.0.get(instruction).is_some_and(|known| modifier.is_none_or(|modifier| known.contains(modifier)))
    }
}
