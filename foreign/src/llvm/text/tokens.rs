//! Splits LLVM's text into words, names, strings and signs.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    pub start: usize,
    /// How many brackets are open round it. A bracket stands outside its own pair.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Range<usize> {
        self.start..self.end()
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'$' | b'.' | b'_' | b'\\')
}

/// The tokens of a part of `text`, without the comments.
pub fn tokens(text: &str, part: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let (mut rest, mut depth) = (&text[part.clone()], 0_usize);
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\0');
            let after = match rest.as_bytes() {
                [b';', ..] => rest.split_once('\n'),
                [b'/', b'*', ..] => rest[2..].split_once("*/"),
                _ => break,
            };
            rest = after.map_or("", |(_, after)| after);
        }
        let first = rest.chars().next()?;
        let sigil = usize::from(matches!(first, '%' | '@' | '!' | '#' | '^'));
        let length = match rest[sigil..].strip_prefix('"') {
            Some(string) => string.find('"').map_or(rest.len(), |end| sigil + end + 2),
            None => (sigil + rest[sigil..].bytes().take_while(|byte| is_letter(*byte)).count()).max(first.len_utf8()),
        };
        depth = depth.saturating_sub(usize::from(matches!(first, ')' | ']' | '}' | '>')));
        let token = Token { text: &rest[..length], start: part.end - rest.len(), depth };
        depth += usize::from(matches!(first, '(' | '[' | '{' | '<'));
        rest = &rest[length..];
        Some(token)
    })
}
