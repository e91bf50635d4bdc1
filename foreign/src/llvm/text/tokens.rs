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

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-+$._\\".contains(c)
}

/// The tokens of a part of `text`, without the comments.
pub fn tokens(text: &str, part: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let (mut rest, mut depth) = (&text[part.clone()], 0_usize);
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\0');
            let Some(end) = [(";", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| rest.starts_with(start)) else {
                break;
            };
            rest = rest[end.0.len()..].split_once(end.1).map_or("", |(_, after)| after);
        }
        let first = rest.chars().next()?;
        let sigil = usize::from("%@!#^".contains(first));
        let length = match rest[sigil..].strip_prefix('"') {
            Some(string) => string.find('"').map_or(rest.len(), |end| sigil + end + 2),
            None => rest[sigil..].find(|c| !is_letter(c)).map_or(rest.len(), |end| sigil + end).max(first.len_utf8()),
        };
        depth = depth.saturating_sub(usize::from(")]}>".contains(first)));
        let token = Token { text: &rest[..length], start: part.end - rest.len(), depth };
        depth += usize::from("([{<".contains(first));
        rest = &rest[length..];
        Some(token)
    })
}
