//! Finds how much text the parser may see at once, so that no nesting can overflow its stack.

use super::ITEM_KEYWORDS;
use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_NAME_BYTES, MAX_NESTING, MAX_OPERATORS},
    source::{FileId, Span},
};

/// What the scanner is inside of.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    String,
    Bracket,
    Angle,
    /// A `?` or a `match`, whose parts nest until the expression ends.
    Choice,
}

/// The text that is safe to parse.
pub struct Stretch {
    pub end: usize,
    /// The limit that the text passes at `end`, if it does.
    pub excess: Option<Diagnostic>,
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn takes_types(word: &[u8]) -> bool {
    matches!(word.strip_prefix(b"_").unwrap_or(word), b"ptr" | b"vector" | b"struct")
}

/// Scans from the start of an item to that of the next, or to where a limit is passed.
pub fn next_stretch(file: FileId, text: &str, mut at: usize) -> Stretch {
    let bytes = text.as_bytes();
    let past = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |found| from + found + end.len());
    let mut open: Vec<Open> = Vec::new();
    let mut operators = 0;
    // The last token outside strings and comments.
    let (mut previous, mut previous_end): (&[u8], _) = (b"", at);
    while let Some(&byte) = bytes.get(at) {
        let (start, next) = (at, bytes.get(at + 1).copied());
        at += 1;
        match (open.last() == Some(&Open::String), byte, next) {
            (true, b'\\', _) | (true, b'{', Some(b'{')) => at += 1,
            (true, b'"', _) => drop(open.pop()),
            (true, b'{', _) => open.push(Open::Bracket),
            (true, ..) | (_, b' ' | b'\t' | b'\r' | b'\n', _) => continue,
            (_, b'/', Some(b'/' | b'*')) => {
                at = if next == Some(b'/') { past(at, "\n") } else { past(at + 1, "*/") };
                continue;
            }
            (_, b'"', _) => open.push(Open::String),
            (_, b'(' | b'[' | b'{', _) => open.push(Open::Bracket),
            (_, b')' | b']' | b'}', _) => while open.pop().is_some_and(|top| top != Open::Bracket) {},
            (_, b'?', _) => open.push(Open::Choice),
            (_, b',', _) => while open.pop_if(|top| *top == Open::Choice).is_some() {},
            (_, b';', _) => {
                while open.pop_if(|top| matches!(top, Open::Choice | Open::Angle)).is_some() {}
                operators = 0;
            }
            (_, b'<', _) if takes_types(previous) => open.push(Open::Angle),
            (_, b'>', _) if open.last() == Some(&Open::Angle) => drop(open.pop()),
            (_, b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'&' | b'|', _)
            | (_, b'.', Some(b'.')) => operators += 1,
            _ if is_word(byte) => {
                at += bytes[at..].iter().take_while(|byte| is_word(**byte)).count();
                match &text[start..at] {
                    "in" | "step" => operators += 1,
                    // In a hole, a leading `_` is an affix, and no part of the word.
                    "match" | "_match" if bytes.get(at) != Some(&b'.') => open.push(Open::Choice),
                    word if open.is_empty() && matches!(previous, b";" | b"}") && ITEM_KEYWORDS.contains(&word) => {
                        return Stretch { end: previous_end, excess: None };
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        (previous, previous_end) = (&bytes[start..at.min(bytes.len())], at);
        let (message, help) = if open.len() > MAX_NESTING {
            (format!("this nests more than {MAX_NESTING} deep"), "name its parts with `let`")
        } else if operators > MAX_OPERATORS {
            (format!("this statement has more than {MAX_OPERATORS} operators"), "name its parts with `let`")
        } else if previous.len() > MAX_NAME_BYTES {
            (format!("this name is longer than {MAX_NAME_BYTES} characters"), "shorten it")
        } else {
            continue;
        };
        let excess = Diagnostic::new(message, Span { file, start, end: at }).help(help);
        return Stretch { end: start, excess: Some(excess) };
    }
    Stretch { end: text.len(), excess: None }
}
