//! Finds the lines of the PTX, and of the program that it was compiled from.

use nvvm_model::{
    Error, ErrorKind, SourceLocation,
    assembly::{Module, Syntax},
};
use rustc_hash::FxHashMap;

pub(super) struct Lines<'t> {
    original: &'t str,
    /// The same text without its comments, of which all else is a part.
    clean: &'t str,
    pub file: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn new(original: &'t str, clean: &'t str, file: &'t str) -> Self {
        let starts = [0].into_iter().chain(clean.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { original, clean, file, starts }
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr().saturating_sub(self.clean.as_ptr().addr()).min(self.clean.len())
    }

    /// The line and the column at which a part of the text starts.
    pub fn place(&self, part: &str) -> (usize, usize) {
        let offset = self.offset(part);
        let line = self.starts.partition_point(|start| *start <= offset);
        (line, offset - self.starts[line - 1] + 1)
    }

    pub fn error(&self, Syntax { at, message }: Syntax) -> Error {
        let (line, column) = self.place(at);
        Error::new(ErrorKind::Ir, message).at(Some(SourceLocation::new(self.file, line, column)))
    }

    /// A part of the text as it was written, with its strings.
    pub fn written(&self, part: &str) -> &'t str {
        self.original.get(self.offset(part)..self.offset(part) + part.len()).unwrap_or_default()
    }

    pub fn files(&self, module: &Module) -> Vec<(u64, String)> {
        module.files.iter().map(|(number, blank)| (*number, self.written(blank).into())).collect()
    }
}

/// Follows a function's `.loc` lines. Code that was inlined from another file counts as the line that called it,
/// since that file is a library's.
#[derive(Default)]
pub(super) struct Locations {
    pub current: Option<[u64; 3]>,
    chosen: FxHashMap<[u64; 3], [u64; 3]>,
}

impl Locations {
    pub fn read(&mut self, directive: &str) {
        let numbers = |text: &str| {
            let mut numbers = text.split([' ', '\t', ',']).filter_map(|word| word.trim().parse().ok());
            Some([numbers.next()?, numbers.next()?, numbers.next()?])
        };
        let Some(own) = directive.strip_prefix(".loc").and_then(numbers) else { return };
        let caller = directive.split_once("inlined_at").and_then(|(_, rest)| numbers(rest));
        let caller = caller.map(|caller| self.chosen.get(&caller).copied().unwrap_or(caller));
        let chosen = caller.filter(|caller| caller[0] != own[0]).unwrap_or(own);
        self.chosen.insert(own, chosen);
        self.current = Some(chosen).filter(|[_, line, _]| *line > 0).or(self.current);
    }
}
