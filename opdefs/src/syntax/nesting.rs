//! Refuses nesting that would overflow the stack, before any recursive code sees it.

use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_NESTING, MAX_OPERATORS},
    source::{FileId, Span},
};

/// What the scanner is inside of.
#[derive(PartialEq)]
enum Open {
    String,
    Bracket,
    Angle,
    /// A `?`, whose branches nest until the expression ends.
    Choice,
}

pub fn too_deep(file: FileId, text: &str) -> Option<Diagnostic> {
    let bytes = text.as_bytes();
    let mut open: Vec<Open> = Vec::new();
    let (mut at, mut operators) = (0, 0);
    let skip_to =
        |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |found| from + found + end.len() - 1);
    while let Some(&byte) = bytes.get(at) {
        let next = bytes.get(at + 1).copied();
        let mut close_all = |kinds: &[Open]| while open.pop_if(|top| kinds.contains(top)).is_some() {};
        match byte {
            b';' => close_all(&[Open::Choice, Open::Angle]),
            b',' => close_all(&[Open::Choice]),
            _ => {}
        }
        match (open.last() == Some(&Open::String), byte, next) {
            (true, b'\\', _) | (true, b'{', Some(b'{')) => at += 1,
            (true, b'"', _) => drop(open.pop()),
            (true, b'{', _) | (false, b'(' | b'[' | b'{', _) => open.push(Open::Bracket),
            (true, ..) => {}
            (_, b'/', Some(b'/')) => at = skip_to(at, "\n"),
            (_, b'/', Some(b'*')) => at = skip_to(at + 2, "*/"),
            (_, b'"', _) => open.push(Open::String),
            (_, b'?', _) => open.push(Open::Choice),
            (_, b'<', _) if ["ptr", "vector", "struct"].iter().any(|name| bytes[..at].ends_with(name.as_bytes())) => {
                open.push(Open::Angle)
            }
            (_, b'>', _) if open.last() == Some(&Open::Angle) => drop(open.pop()),
            (_, b')' | b']' | b'}', _) => while open.pop().is_some_and(|top| top != Open::Bracket) {},
            (_, b'm', _)
                if bytes[at..].starts_with(b"match")
                    && bytes.get(at + 5).is_some_and(|next| !next.is_ascii_alphanumeric() && !b"_.".contains(next)) =>
            {
                open.push(Open::Choice);
            }
            (_, b';', _) => operators = 0,
            (_, b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'&' | b'|', _)
            | (_, b'.', Some(b'.'))
            | (_, b'i', Some(b'n'))
            | (_, b's', Some(b't')) => operators += 1,
            _ => {}
        }
        let span = Span { file, start: at, end: at + 1 };
        if open.len() > MAX_NESTING {
            return Some(
                Diagnostic::new(format!("this nests more than {MAX_NESTING} deep"), span)
                    .help("name its parts with `let`"),
            );
        }
        if operators > MAX_OPERATORS {
            return Some(
                Diagnostic::new(format!("this statement has more than {MAX_OPERATORS} operators"), span)
                    .help("name its parts with `let`"),
            );
        }
        at += 1;
    }
    None
}
