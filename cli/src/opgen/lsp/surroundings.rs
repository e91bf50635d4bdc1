//! Tells where in the text a place is. It reads only what comes before, so the rest may be half written.

use nvvm_opdefs::syntax::{ITEM_KEYWORDS, MEMBER_KEYWORDS};

#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    Code,
    Comment,
    String,
    /// Between the braces in a string.
    Hole,
}

pub struct Surroundings<'t> {
    pub within: Within,
    /// What stands before the innermost open `{`, such as `enum Turn`. It is empty at the top of a file.
    pub block: &'t str,
    /// The statement so far, without the word that is being typed.
    pub statement: &'t str,
    /// Whether it is in a `does` block or a function.
    pub is_in_does: bool,
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

/// Something that is open: what is inside it, where it opened, and where its statement began.
struct Open {
    within: Within,
    at: usize,
    statement: usize,
}

impl<'t> Surroundings<'t> {
    pub fn after(text: &'t str) -> Self {
        let (mut open, mut start, mut at) = (Vec::<Open>::new(), 0, 0);
        while let Some(letter) = text[at..].chars().next() {
            let (rest, within) = (&text[at..], open.last().map_or(Within::Code, |last| last.within));
            let (mut next, statement) = (at + letter.len_utf8(), start);
            let opened = |within| Open { within, at, statement };
            match (within, letter) {
                (Within::String, _) if ["{{", "\\\"", "\\\\"].iter().any(|pair| rest.starts_with(pair)) => next += 1,
                (Within::String, '{') => open.push(opened(Within::Hole)),
                (Within::String, '"') => drop(open.pop()),
                (Within::String, _) => {}
                (_, '"') => open.push(opened(Within::String)),
                (_, '/') if rest.starts_with("//") || rest.starts_with("/*") => {
                    let end = if rest.starts_with("//") { "\n" } else { "*/" };
                    let Some(length) = rest[2..].find(end) else {
                        return Self { within: Within::Comment, block: "", statement: "", is_in_does: false };
                    };
                    next = at + 2 + length + end.len();
                    start = if text[start..at].trim().is_empty() { next } else { start };
                }
                (Within::Hole, '{') => open.push(opened(Within::Hole)),
                (Within::Hole, '}') => drop(open.pop()),
                (Within::Code, '{') => {
                    open.push(opened(Within::Code));
                    start = next;
                }
                (Within::Code, '}') => {
                    start = open.pop().filter(|own| own.is_inline(text, at)).map_or(next, |own| own.statement)
                }
                (Within::Code, ';') => start = next,
                // The statement above may be unfinished.
                (Within::Code, '\n') if starts_statement(&rest[1..]) => start = next,
                _ => {}
            }
            at = next;
        }
        let block =
            open.iter().rfind(|own| own.within == Within::Code).map_or("", |own| text[own.statement..own.at].trim());
        let statement = text[start..].trim_end_matches(is_in_word).trim();
        let mut heads = open.iter().map(|own| &text[own.statement..own.at]).chain([statement]);
        let is_in_does = heads.any(|head| matches!(words(head).next(), Some("does" | "fn")));
        Self { within: open.last().map_or(Within::Code, |last| last.within), block, statement, is_in_does }
    }
}

impl Open {
    /// Whether its statement goes on after the `}` at `end`, as it does for a `match` or a hole in an op's name.
    fn is_inline(&self, text: &str, end: usize) -> bool {
        let (before, inside) = (&text[self.statement..self.at], &text[self.at + 1..end]);
        let is_in_name = !before.ends_with(char::is_whitespace) && !inside.contains(';') && !inside.trim().is_empty();
        match words(before).next() {
            Some("op" | "instruction") => is_in_name,
            _ => words(before).any(|word| ["match", "lower", "replaces"].contains(&word)),
        }
    }
}

/// `ptx` may also continue a `requires`.
fn starts_statement(line: &str) -> bool {
    let first = line.trim_start_matches([' ', '\t']).split([' ', '\n']).next().unwrap_or_default();
    first != "ptx" && (ITEM_KEYWORDS.contains(&first) || MEMBER_KEYWORDS.contains(&first))
}
