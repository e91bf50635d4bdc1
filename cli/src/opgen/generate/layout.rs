//! Lays out tables of data: whatever fits a line stays on one. prettyplease gives each field a line of
//! its own, which makes a table several times as long, and takes most of a run.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const WIDTH: usize = 120;
const INDENT: &str = "    ";

/// Text on one line, and where its brackets and commas are.
#[derive(Default)]
struct Flat {
    text: String,
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    /// Just inside its brackets.
    start: usize,
    end: usize,
    /// Just past each of its own commas.
    commas: Vec<usize>,
}

impl Flat {
    fn write(&mut self, tokens: TokenStream, group: usize) {
        let mut previous = ' ';
        for tree in tokens {
            let wordy = self.text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let before = std::mem::replace(
                &mut previous,
                if let TokenTree::Punct(punct) = &tree { punct.as_char() } else { ' ' },
            );
            let spaced = match &tree {
                TokenTree::Punct(punct) => {
                    punct.as_char() == '=' || (punct.as_char() == ':' && self.text.ends_with(" use"))
                }
                TokenTree::Group(inner) => inner.delimiter() == Delimiter::Brace,
                _ => wordy,
            };
            let after_colon = before == ':' && previous != ':' && !self.text.ends_with("::");
            if spaced || after_colon || before == ',' || before == '=' {
                self.text.push(' ');
            }
            match tree {
                TokenTree::Group(inner) => self.write_group(inner.delimiter(), inner.stream()),
                other => self.text += &other.to_string(),
            }
            if previous == ',' || previous == ';' {
                self.groups[group].commas.push(self.text.len());
            }
        }
    }

    fn write_group(&mut self, delimiter: Delimiter, tokens: TokenStream) {
        let (open, close) = match delimiter {
            Delimiter::Brace => ("{ ", " }"),
            Delimiter::Bracket => ("[", "]"),
            _ => ("(", ")"),
        };
        self.text += open;
        let index = self.groups.len();
        self.groups.push(Group { start: self.text.len(), ..Group::default() });
        self.write(tokens, index);
        self.groups[index].end = self.text.len();
        self.text += close;
    }

    /// Writes each of a group's items on a line, opening the first brackets of one that is too long.
    fn lay_out(&self, index: usize, depth: usize, out: &mut String) {
        let group = &self.groups[index];
        let indent = INDENT.repeat(depth);
        let mut start = group.start;
        for end in group.commas.iter().copied().chain([group.end]) {
            let item = self.text[start..end].trim();
            let inner = self.groups.partition_point(|inner| inner.start <= start).max(index + 1);
            let opened = self.groups.get(inner).filter(|inner| inner.end < end && inner.start < inner.end);
            match opened.filter(|_| indent.len() + item.len() > WIDTH) {
                _ if item.is_empty() => {}
                None => *out += &format!("{indent}{item}\n"),
                Some(opened) => {
                    *out += &format!("{indent}{}\n", self.text[start..opened.start].trim());
                    self.lay_out(inner, depth + 1, out);
                    *out += &format!("{indent}{}\n", self.text[opened.end..end].trim());
                }
            }
            if depth == 1 && end < group.end {
                out.push('\n');
            }
            start = end;
        }
    }
}

/// The `use` and `static` items of a module, indented once.
pub fn statics(items: TokenStream) -> String {
    let mut flat = Flat { text: " ".into(), groups: vec![Group::default()] };
    flat.write(items, 0);
    flat.groups[0].end = flat.text.len();
    let mut out = String::new();
    flat.lay_out(0, 1, &mut out);
    out
}
