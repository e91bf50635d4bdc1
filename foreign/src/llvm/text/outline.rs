//! Finds where each function, instruction and attribute group stands in the text.

use super::tokens::{Token, tokens};
use nvvm_model::SourceLocation;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The words that start an instruction whose result has no name, or that has none.
const OPCODES: [&str; 17] = [
    "store",
    "br",
    "ret",
    "switch",
    "call",
    "tail",
    "musttail",
    "notail",
    "fence",
    "unreachable",
    "invoke",
    "callbr",
    "indirectbr",
    "resume",
    "load",
    "atomicrmw",
    "cmpxchg",
];

#[derive(Clone)]
pub struct Text {
    pub file: String,
    pub source: String,
    /// The instructions, by their tags.
    pub statements: Vec<Range<usize>>,
    /// Each function that has a body, from `define` up to the body.
    pub headers: Vec<Range<usize>>,
    /// What stands between the braces of `attributes #N`, by `N`.
    pub(super) groups: FxHashMap<u64, Range<usize>>,
    /// Where each variable is defined, by its name.
    variables: FxHashMap<String, usize>,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(file: &str, source: String) -> Self {
        let (mut statements, mut headers, mut groups) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut all = tokens(&source, 0..source.len());
        let (mut variables, mut previous) = (FxHashMap::default(), None::<Token>);
        while let Some(token) = all.next() {
            let defined = previous.replace(token).filter(|name| token.text == "=" && name.text.starts_with('@'));
            variables.extend(defined.map(|name| (name.text[1..].trim_matches('"').to_owned(), name.start)));
            if token.depth == 0 && token.text == "define" {
                // A result's type and inline metadata have braces too.
                all.find(|name| name.depth == 0 && name.text.starts_with('@'));
                let Some(open) = all.find(|at| at.depth == 0 && at.text == "{" && !source[..at.start].ends_with('!'))
                else {
                    break;
                };
                headers.push(token.start..open.start);
                split_body(all.by_ref().take_while(|inner| inner.depth > 0), &mut statements);
            } else if token.depth == 0 && token.text == "attributes" {
                let number = all.next().and_then(|name| name.text.strip_prefix('#')?.parse::<u64>().ok());
                let inside = all.nth(1).zip(all.find(|close| close.depth == 0));
                groups.extend(number.zip(inside.map(|(open, close)| open.end()..close.start)));
            }
        }
        drop(all);
        let line_starts = [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { file: file.into(), source, statements, headers, groups, variables, line_starts }
    }

    /// Where the definition of a variable starts.
    pub fn definition(&self, name: &str) -> Option<usize> {
        self.variables.get(name).copied()
    }

    pub fn place(&self, offset: usize) -> SourceLocation {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        SourceLocation::new(&self.file, line, offset - self.line_starts[line - 1] + 1)
    }

    pub fn tokens(&self, part: &Range<usize>) -> Vec<Token<'_>> {
        tokens(&self.source, part.clone()).collect()
    }
}

fn split_body<'t>(body: impl Iterator<Item = Token<'t>>, statements: &mut Vec<Range<usize>>) {
    let (mut body, mut previous, mut is_open) = (body.peekable(), "", false);
    while let Some(token) = body.next() {
        let next = body.peek().map_or("", |next| next.text);
        let continues = ["=", "tail", "musttail", "notail"].contains(&previous);
        if token.depth == 1 && (next == ":" || token.text.starts_with("#dbg_") || token.text == "uselistorder") {
            is_open = false;
        } else if token.depth == 1
            && (next == "=" && token.text.starts_with('%') || OPCODES.contains(&token.text) && !continues)
        {
            statements.push(token.span());
            is_open = true;
        } else if let Some(statement) = statements.last_mut().filter(|_| is_open) {
            statement.end = token.end();
        }
        previous = token.text;
    }
}
