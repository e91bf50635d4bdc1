//! The two pieces of generated Rust that can outgrow a line: lists and strings.
//!
//! The emitters write text, because parsing and printing tokens would take most of a run.

use std::fmt::Write;

/// Lists and strings break here, which leaves room for what stands before them on their line.
const WIDTH: usize = 104;

/// The spaces before a line that is nested so deep. Very deep lines stop moving right.
pub fn indent(depth: usize) -> &'static str {
    const SPACES: &str = "                                                        ";
    &SPACES[..SPACES.len().min(4 * depth)]
}

/// Items between brackets, for a line at `depth`: on that line if they fit, else each on its own.
pub fn list(open: &str, items: &[String], close: &str, depth: usize) -> String {
    let length = open.len() + items.iter().map(|item| item.len() + 2).sum::<usize>() + close.len();
    if items.is_empty() || (indent(depth).len() + length <= WIDTH && !items.iter().any(|item| item.contains('\n'))) {
        let space = if open.ends_with('{') && !items.is_empty() { " " } else { "" };
        let mut text = String::with_capacity(length + 2) + open + space;
        items.iter().enumerate().for_each(|(index, item)| text.extend([if index > 0 { ", " } else { "" }, item]));
        return text + space + close;
    }
    lines(open, items, close, depth)
}

/// Items between brackets, each on a line of its own.
pub fn lines(open: &str, items: &[String], close: &str, depth: usize) -> String {
    let length: usize = items.iter().map(|item| indent(depth + 1).len() + item.len() + 2).sum();
    let mut text = String::with_capacity(open.len() + 1 + length + indent(depth).len() + close.len()) + open + "\n";
    items.iter().for_each(|item| text.extend([indent(depth + 1), item, ",\n"]));
    text + indent(depth) + close
}

/// A string literal, for a line at `depth`. A long one goes on over several lines.
pub fn string(text: &str, depth: usize) -> String {
    let room = WIDTH - indent(depth).len();
    if text.len() <= room {
        return format!("{text:?}");
    }
    let (mut literal, mut used) = (String::from('"'), 0);
    for word in text.split_inclusive([' ', '.']) {
        // Rust skips the white space at the start of a continued line.
        if used > 0 && used + word.len() > room && !word.starts_with(char::is_whitespace) {
            literal.extend(["\\\n", indent(depth + 1)]);
            used = 0;
        }
        let _ = write!(literal, "{}", word.escape_debug());
        used += word.len();
    }
    literal + "\""
}

/// Safe Markdown as a doc comment at `depth`.
pub fn doc(markdown: &str, depth: usize) -> String {
    comment("///", markdown, depth)
}

pub fn comment(marker: &str, markdown: &str, depth: usize) -> String {
    let mut text = String::with_capacity(markdown.len() * 5 / 4 + 16);
    for line in markdown.lines() {
        text.extend([indent(depth), marker, if line.is_empty() { "" } else { " " }, line, "\n"]);
    }
    text
}
